"""There is one writer, so a command that finds the table running asks it to make the change."""

from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec

from tabletally.devices.access import Access
from tabletally.util.errors import UserError

_ANSWER_SECONDS = 10


def ask_the_table(folder: Path, path: str, body: bytes) -> None:
    access = Access(folder)
    headers = {"Authorization": f"Bearer {access.gm_key}", "Content-Type": "application/json"}
    try:
        with closing(HTTPConnection(_host(access), access.port("http"), _ANSWER_SECONDS)) as connection:
            connection.request("POST", path, body, headers)
            response = connection.getresponse()
            answer = response.read()
    except (OSError, HTTPException) as error:
        raise UserError(f"The table is running, but did not answer at {access.site} ({error}).") from None
    if response.status == 400:
        raise UserError(msgspec.json.decode(answer)["error"])
    if response.status != 200:
        raise UserError(f"The table refused: {answer.decode(errors='replace')}")


def _host(access: Access) -> str:
    """With no network, the links hold the computer's name, which then leads nowhere."""
    from tabletally.app.address import own_addresses

    return "127.0.0.1" if access.address.endswith(".local") and not own_addresses() else access.address
