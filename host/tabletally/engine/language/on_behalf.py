"""How a command is submitted when one person enters it for another."""

from tabletally.engine.logins import GM_LOGIN, seat_login
from tabletally.engine.names import reference


def on_behalf(login: str, character: int, seat: int, text: str) -> tuple[str, str]:
    """The login and the text with which `login` gives that character's command. `seat` is 0 for none.

    A command has only one `as`, so a player's choice for one of the crew is given as that player's own.
    """
    if login == GM_LOGIN and seat and text.lower().split()[:1] == ["as"]:
        return seat_login(seat), text
    return login, f"as {reference(character)} {text}"
