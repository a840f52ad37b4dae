"""Prints the figures of docs/reference/performance.md, as a Markdown table."""

import random

import click

from tests.benchmarks import (
    camera,
    cast,
    displays,
    download,
    full_table,
    presses,
    resources,
    scale,
    starting,
    usb,
)

MEASURES = {
    "press": presses.latency,
    "busy": presses.while_exporting,
    "tower-line": presses.tower_line,
    "camera": camera.rest_to_score,
    "taps": presses.bouncing_taps,
    "bytes": displays.evening,
    "bus": displays.spend_on_seven_screens,
    "usb": usb.spend_on_seven_screens,
    "launch": starting.launch,
    "download": download.double_click,
    "resume": starting.resume,
    "migration": starting.migration,
    "idle": resources.idle,
    "memory": resources.memory,
    "memory-full": resources.memory_of_a_full_table,
    "pages": scale.pages,
    "full-table": full_table.press_cost,
    "cast": cast.fight,
    "first-visit": scale.first_visit,
    "round-trip": scale.round_trip,
    "hall": scale.hall,
    "commands": scale.mqtt_commands,
    "play": scale.play,
    "tower": scale.tower,
    "export": scale.export,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option(
    "--seed", type=int, default=lambda: random.randrange(10_000), help="Default: a new one each time."
)
@click.option("--fraction", type=float, default=1.0, help="Of the full sizes, for a quick look.")
def main(names, seed, fraction):
    """Runs the named measures, or all of them."""
    click.echo(f"Seed {seed}\n\n| Measure | Result |\n|---|---|")
    for name in names or MEASURES:
        for measure, result in MEASURES[name](
            random.Random(seed), lambda full: max(2, round(full * fraction))
        ):
            click.echo(f"| {measure} | {result} |")


main()
