"""One page's WebSocket, from its hello to each thing that it asks. The table alone decides who it is."""

from typing import Any

from aiohttp import web
from msgspec.structs import replace

from tabletally.devices.access import Device
from tabletally.devices.admission import is_overlay
from tabletally.engine.language.on_behalf import on_behalf
from tabletally.engine.logins import GM_LOGIN, VIEWER
from tabletally.engine.names import find_actor, reference, split_names
from tabletally.engine.refusal import Refusal
from tabletally.engine.views import Reply
from tabletally.storage.command_ids import CommandId
from tabletally.table.table import Table
from tabletally.util.errors import Refused, UserError
from tabletally.util.system_clock import offer_time
from tabletally.web import messages
from tabletally.web.broadcaster import Broadcaster, Visitor
from tabletally.web.forms import fill_form
from tabletally.web.messages import decode, encode, explain
from tabletally.web.mqtt_info import MqttInfo
from tabletally.web.websocket import open_socket


class Handlers:
    def __init__(self, table: Table, broadcaster: Broadcaster, mqtt: MqttInfo) -> None:
        self._table, self._broadcaster, self._mqtt = table, broadcaster, mqtt

    async def serve(self, request: web.Request) -> web.StreamResponse:
        async with open_socket(request) as socket:
            hello, agent = await socket.hello(), request.headers.get("User-Agent", "")
            if "Origin" in request.headers and hello.protocol != messages.PROTOCOL:
                raise Refused("outdated", "The table has been upgraded. Reload this page.")
            admission = self._table.pairing.admission
            device, token = admission.enter(
                key=hello.key, token=hello.token, page=hello.page, address=socket.address, agent=agent
            )
            await socket.send(encode("welcome", token=token))
            visitor = Visitor(socket, device, hello.page, hello.acting)
            with admission.connected(device), self._broadcaster.attended_by(visitor):
                while (text := await socket.receive()) is not None:
                    await socket.send(self._reply(visitor, device, text))
        return socket.response

    def _reply(self, visitor: Visitor, device: Device, text: str) -> bytes:
        id = None
        try:
            id = decode(text, messages.Numbered).id
            answer = self._answer(visitor, device, decode(text, messages.AnyQuestion))
        except (UserError, Refusal) as refusal:
            answer = {"ok": False, "error": explain(refusal)}
        return encode("reply", **{"ok": True, **answer, "id": id})

    def _answer(self, visitor: Visitor, device: Device, question: messages.AnyQuestion) -> dict[str, Any]:
        table, login = self._table, self._table.pairing.login_of(device)
        if table.access.find(device.id) is None:
            raise Refused("removed", "This device is no longer at the table.")
        if is_overlay(device):
            raise Refused("not-allowed", "An overlay only watches.")
        match question:
            case messages.Do() if login == VIEWER:
                raise Refused("not-allowed", "This device is only watching. Take a seat first.")
            case messages.Preview():
                return _shown(table.preview(*self._command(login, question)))
            case messages.Do():
                return _shown(self._submit(device, login, question))
            case messages.Outcome(id):
                return _shown(table.settle(_command_id(device, id)))
            case messages.Apps():
                return {"result": self._mqtt.app_settings(device)}
            case messages.Claim(login=wanted):
                table.pairing.claim(device, wanted)
            case _ if login != GM_LOGIN:
                raise Refused("not-allowed", "Only the GM can do that.")
            case messages.Bench(npc=npc):
                return {"result": table.bench_menu(npc)}
            case messages.Act(login=seat):
                visitor.acting = messages.Acting(table.game.uid, table.pairing.holder(seat).id)
            case _:
                self._obey(device, question)
        self._broadcaster.review()
        return {}

    def _submit(self, device: Device, login: str, question: messages.Do) -> Reply:
        command_id = _command_id(device, question.id)
        try:
            login, text = self._command(login, question)
        except (Refused, Refusal):
            # A command that is sent again may have counted the first time, and so changed the menu.
            if (first := self._table.settle(command_id)).ok:
                return first
            raise
        return self._table.submit(login, text, device="page", command_id=command_id)

    def _command(self, login: str, question: messages.Do) -> tuple[str, str]:
        """Who gives it, and its text."""
        whose = login if question.player is None else reference(question.player)
        actor, text = find_actor(self._table.state.actors, whose), question.do
        if question.answers is not None:
            menu = list(self._table.menu(actor.login))
            if login == GM_LOGIN and question.about is not None:
                menu += self._table.bench_menu(question.about)
            text = fill_form(menu, text, question.answers)
        return (login, text) if actor.login == login else on_behalf(login, actor.id, actor.seat, text)

    def _obey(self, gm: Device, order: messages.Order) -> None:
        table = self._table
        match order:
            case messages.Answer(request=request, allow=allow):
                table.requests.answer(request, allow, GM_LOGIN)
            case messages.Clock(now=now):
                offer_time(now)
            case messages.Lock(locked=locked):
                table.access.lock(locked)
            case messages.Assign(device=device, login=login):
                table.pairing.assign(self._find(device), login, by=gm)
            case messages.Keep(device=device, kept=kept):
                table.access.keep(self._find(device).id, kept)
            case messages.Remove(device=device):
                table.pairing.remove(self._find(device), by=gm)
            case messages.Games(change=change, names=None):
                change.make(table.games)
            case messages.Games(change=change, names=str(names)):
                replace(change, players=tuple(split_names(names))).make(table.games)
            case messages.Slot(ruleset=ruleset, players=players):
                table.games.new_slot(ruleset, players)

    def _find(self, device_id: str) -> Device:
        if (device := self._table.access.find(device_id)) is None:
            raise Refused("no-device", "That device has already gone.")
        return device


def _shown(reply: Reply) -> dict[str, Any]:
    """The page has the rest of the state, or soon will."""
    told = {
        "summary": reply.summary,
        "result": reply.result,
        "error": reply.error,
        "duplicate": reply.duplicate,
    }
    return {
        "ok": reply.ok,
        "state": {"seq": reply.state.seq},
        **{key: value for key, value in told.items() if value},
    }


def _command_id(device: Device, id: str) -> CommandId:
    return CommandId(f"page {device.id}", id)
