"""`tabletally logins`: the passwords and links of a table, running or not."""

from pathlib import Path

import click
import msgspec

from tabletally.cli._folder import in_data_folder
from tabletally.cli._options import json_option
from tabletally.config.network import host_and_port
from tabletally.devices.access import Access
from tabletally.devices.access_file import FILE_NAME
from tabletally.mqtt.topics import Topics
from tabletally.util.errors import UserError


@click.command("logins")
@json_option
@in_data_folder
def command(folder: Path, as_json: bool) -> None:
    """Print the MQTT logins and the links to the pages."""
    if not (folder / FILE_NAME).exists():
        raise UserError(f"No table has run in {folder} yet. Start one, or give its --data.")
    access = Access(folder)
    links = {
        "join": access.join_url,
        "gm": access.gm_url,
        "screen": access.screen_url,
        "overlay": access.overlay_url,
    }
    ports = {"http": access.port("http"), "mqtt": access.port("mqtt"), "mqtt_ws": access.port("mqtt_ws")}
    topics = f"{Topics(access.table_id).root}/"
    if as_json:
        where = {"host": access.address, "ports": ports, "broker": access.broker, "topics": topics}
        click.echo(msgspec.json.encode({"mqtt": access.passwords, "links": links, **where}))
        return
    click.echo("Pages")
    for name, link in links.items():
        click.echo(f"  {name:8} {link}")
    if access.broker:
        click.echo(f"\nMQTT is on {access.broker}, under {topics}. Its logins are that broker's own.")
    elif ports["mqtt"] is None:
        click.echo("\nMQTT is off. Install Mosquitto and start the table again.")
    else:
        address = host_and_port(access.address, ports["mqtt"])
        click.echo(f"\nMQTT on {address} (WebSockets {ports['mqtt_ws']}), under {topics}")
        for login, password in access.passwords.items():
            click.echo(f"  {login:8} {password}")
