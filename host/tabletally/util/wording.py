"""The small turns of English that many messages need."""

_PLURALS = {"die": "dice", "success": "successes", "false press": "false presses"}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else _PLURALS.get(noun, f'{noun}s')}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "the GM" its capitals."""
    return text[:1].upper() + text[1:]
