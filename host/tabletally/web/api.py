"""The routes that are not live: changing saved games from the shell, character files, and downloads."""

import asyncio
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from aiohttp import web

from tabletally import scenarios
from tabletally.devices.access_file import GM_KEY_LENGTH, hashed, new_secret
from tabletally.engine.logins import seat_of
from tabletally.recap.link_page import as_link_page
from tabletally.rulesets import unconfirmed_figures
from tabletally.storage.journal import Game
from tabletally.table.game_changes import GameChange, RulesChange, ScenarioStart
from tabletally.table.sheet_import import keep_sheet
from tabletally.table.table import Table
from tabletally.util import tomlfile
from tabletally.util.errors import UserError
from tabletally.web import downloads
from tabletally.web.authority import require_gm, secret_of
from tabletally.web.guard import is_loopback
from tabletally.web.messages import decode

CHUNK_BYTES = 64 * 1024
UPLOAD_SECONDS = 30


class Api:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._writing = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/games", self._games),
            web.get("/api/rules", self._figures),
            web.post("/api/rules", self._rules),
            web.post("/api/sheet", self._sheet),
            web.get("/api/stories", self._stories),
            web.get("/api/export/{form:csv|json|html}", self._export),
            web.get("/api/export/{file:all|scenario|volunteer-card}", self._export_for_organiser),
            web.get("/api/scenarios", self._shipped_scenarios),
            web.post("/api/scenarios", self._start_scenario),
            web.get("/api/backup", self._backup),
            web.post("/api/printed-link", self._printed_link),
        ]

    async def _games(self, request: web.Request) -> web.Response:
        self._require_gm(request)
        decode(await _large_body(request), GameChange).make(self._table.games)
        return web.json_response({"ok": True})

    async def _figures(self, request: web.Request) -> web.Response:
        self._require_gm(request)
        game = self._game(request).id
        return web.json_response(
            {"game": game, "figures": unconfirmed_figures.unknown(self._table.games.rules_of(game))}
        )

    async def _rules(self, request: web.Request) -> web.Response:
        self._require_gm(request)
        body = await _large_body(request)
        return web.json_response({"differences": decode(body, RulesChange).make(self._table.games)})

    async def _sheet(self, request: web.Request) -> web.Response:
        """Reads the character file in the body. With `keep`, the GM also stores it for `player`.

        A seated player's device may only have one read, and then sends its `command` like any other.
        """
        from tabletally.character_files.reader import MAX_FILE_BYTES, read

        table, query = self._table, request.query
        device = table.access.device(secret_of(request))
        player: str = table.pairing.login_of(device) if device else ""
        if "keep" in query or not seat_of(player):
            self._require_gm(request)
            player = query.get("player", "")
        async with self._writing:  # one file in memory at a time
            try:
                async with asyncio.timeout(UPLOAD_SECONDS):
                    content = await request.content.readexactly(MAX_FILE_BYTES + 1)
            except asyncio.IncompleteReadError as whole:
                content = whole.partial
            except TimeoutError:
                raise UserError(f"The file did not arrive within {UPLOAD_SECONDS} s. Try again.") from None
            character = await asyncio.to_thread(
                read, content, query.get("file", "That file")[:80], table.rules
            )
        commands = character.commands_for(table.rules, table.state, player)
        if "keep" in query:
            keep_sheet(table, character, player, device="shell" if query["keep"] == "shell" else "page")
        return web.json_response(
            {"lines": character.lines, "command": character.command, "commands": commands}
        )

    async def _stories(self, request: web.Request) -> web.Response:
        self._require_gm(request)
        found = await asyncio.to_thread(downloads.stories, self._table.folder, self._game(request))
        return web.json_response({"stories": [story._asdict() for story in found]})

    async def _export(self, request: web.Request) -> web.StreamResponse:
        self._require_gm(request)
        story = (self._game(request), _number(request, "story"), request.match_info["form"])
        return await self._download(request, partial(downloads.save_story, self._table.folder, *story))

    async def _export_for_organiser(self, request: web.Request) -> web.StreamResponse:
        self._require_gm(request)
        table, game = self._table, self._game(request)
        savers: dict[str, Callable[[Path], str]] = {
            "all": partial(downloads.save_all_stories, table.folder, table.access.table_id),
            "scenario": partial(downloads.save_scenario, table.folder, game),
            "volunteer-card": partial(downloads.save_volunteer_card, table.games.rules_of(game.id)),
        }
        return await self._download(request, savers[request.match_info["file"]])

    async def _shipped_scenarios(self, request: web.Request) -> web.Response:
        self._require_gm(request)
        return web.json_response({"shipped": scenarios.shipped()})

    async def _start_scenario(self, request: web.Request) -> web.Response:
        self._require_gm(request)
        body = await _large_body(request)
        return web.json_response(decode(body, ScenarioStart).make(self._table.games))

    async def _backup(self, request: web.Request) -> web.StreamResponse:
        self._require_gm(request)
        return await self._download(request, partial(downloads.save_backup, self._table.folder))

    async def _printed_link(self, request: web.Request) -> web.StreamResponse:
        """The link has the address by which this device came, since that is known to work."""
        self._require_gm(request)
        access, key = self._table.access, new_secret(GM_KEY_LENGTH)
        site = access.site if is_loopback(request) else f"http://{request.host}"

        def save(file: Path) -> str:
            file.write_text(as_link_page(access.table_id, f"{site}/gm#{key}"), encoding="utf-8")
            return f"gm-link-{access.table_id}.html"

        access.set_printed_key(hashed(key))
        return await self._download(request, save)

    def _game(self, request: web.Request) -> Game:
        wanted = _number(request, "game")
        return self._table.game if wanted is None else self._table.games.find(wanted)

    async def _download(self, request: web.Request, save: Callable[[Path], str]) -> web.StreamResponse:
        """Written whole first, and off the loop, so that a failure is an error and never half a file."""
        with ExitStack() as stack:
            try:
                file = Path(stack.enter_context(TemporaryDirectory(prefix="tabletally-")), "download")
                async with self._writing:
                    name = await asyncio.to_thread(save, file)
            except OSError as error:
                raise UserError(f"Cannot prepare the download: {error.strerror}.") from None
            return await _send_file(request, file, name)

    def _require_gm(self, request: web.Request) -> None:
        require_gm(self._table.pairing.admission, request)


async def _large_body(request: web.Request) -> bytes:
    """With room for the largest ruleset or scenario, which grows as base64 or as JSON."""
    return await request.clone(client_max_size=2 * tomlfile.MAX_FILE_BYTES).read()


def _number(request: web.Request, name: str) -> int | None:
    if (text := request.query.get(name)) is not None and not re.fullmatch("[0-9]{1,9}", text):
        raise UserError(f"{name} must be a whole number, not {text[:20]!r}.")
    return None if text is None else int(text)


async def _send_file(request: web.Request, file: Path, name: str) -> web.StreamResponse:
    """aiohttp's own FileResponse would open the file only after the handler had deleted it."""
    plain = name.encode("ascii", "ignore").decode()
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    response = web.StreamResponse(headers={"Content-Disposition": disposition, "Cache-Control": "no-store"})
    response.content_length = file.stat().st_size
    await response.prepare(request)
    with file.open("rb") as source:
        while chunk := source.read(CHUNK_BYTES):
            await response.write(chunk)
    return response
