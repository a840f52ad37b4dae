"""What the network settings share."""

from typing import Annotated

from msgspec import Meta

Port = Annotated[int, Meta(ge=1, le=65535)]

DEFAULT_HTTP_PORT = 8020


def host_and_port(host: str, port: int | None) -> str:
    """As a link has them, with an IPv6 address in brackets."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
