"""The `[mqtt]` section."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from tabletally.config.network import Port, host_and_port
from tabletally.util.tomlfile import Section

USERNAME_VARIABLE = "TABLETALLY_MQTT_USERNAME"
PASSWORD_VARIABLE = "TABLETALLY_MQTT_PASSWORD"

_STANDARD_PORTS = {"mqtt": 1883, "mqtts": 8883}


class BrokerAddress(NamedTuple):
    host: str
    port: int
    tls: bool = False

    def __str__(self) -> str:
        return f"{'mqtts' if self.tls else 'mqtt'}://{host_and_port(self.host, self.port)}"


class MqttConfig(Section, frozen=True):
    # The table's own broker
    port: Port | None = None
    ws_port: Port | None = None
    # Someone else's
    broker: str | None = None
    username: str | None = None
    password: str | None = None
    ca_file: str | None = None
    commands: bool = False
    # Either
    discovery_prefix: str = "homeassistant"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"([\w-]{1,40}(/[\w-]{1,40}){0,3})?", self.discovery_prefix, re.ASCII):
            raise ValueError('discovery_prefix must be a topic such as "homeassistant", or "" for none')
        if (address := self.address) and self.ca_file and not address.tls:
            raise ValueError("ca_file needs an mqtts:// broker; mqtt:// is not encrypted")

    @property
    def address(self) -> BrokerAddress | None:
        return None if self.broker is None else _parse_address(self.broker)


def _parse_address(url: str) -> BrokerAddress:
    if "@" in url:  # the message must not repeat a password
        raise ValueError(
            "the broker's address cannot hold a login. Set username and password under [mqtt], "
            f"or {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}"
        )
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = _STANDARD_PORTS[parts.scheme] if parts.port is None else parts.port
        bare = parts.path in ("", "/") and not parts.query and not parts.fragment
        if parts.scheme in _STANDARD_PORTS and re.fullmatch(r"[\w.:%-]+", host) and port and bare:
            return BrokerAddress(host, port, tls=parts.scheme == "mqtts")
    except (KeyError, ValueError):
        pass
    raise ValueError(f"the broker {url!r} must look like mqtt://HOST:PORT or mqtts://HOST:PORT")
