"""`tabletally sim`: the same table, on mock wires."""

from contextlib import ExitStack, closing
from typing import Any

import click
from msgspec.structs import replace

from tabletally.cli._build_option import build_option
from tabletally.cli._table_options import prepare_to_start, table_options
from tabletally.config.camera import DRAWN
from tabletally.util.imports import importing_for_good


@click.command("sim")
@build_option
@table_options
def command(build: str | None, no_browser: bool, **options: Any) -> None:
    """Run the table on mock wires, with the pods drawn in a browser."""
    config = prepare_to_start(wires={"build": build}, **options)
    with importing_for_good():
        from tabletally.app.run import Run
        from tabletally.app.serve import serve
        from tabletally.app.simulator import Simulator
        from tabletally.sim.tower import MockTower
        from tabletally.sim.wires import MockWires

    with ExitStack() as stack:
        wires = stack.enter_context(closing(MockWires(config.wires, players=len(config.players or ()))))
        tower = None if config.tower.port else stack.enter_context(closing(MockTower()))
        if tower:
            config = replace(config, tower=replace(config.tower, port=tower.port))
        camera = None
        if config.camera.name == DRAWN:
            from tabletally.sim.camera import DrawnCamera

            camera = DrawnCamera()
        simulator = Simulator(wires, tower, camera)
        serve(Run(config, wires.backend(), simulator=simulator, opens_browser=not no_browser))
