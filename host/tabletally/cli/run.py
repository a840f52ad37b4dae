"""`tabletally run`: the table, with phones and real pods."""

from typing import Any

import click

from tabletally.cli._build_option import build_option, usual_build
from tabletally.cli._table_options import prepare_to_start, table_options
from tabletally.util.imports import importing_for_good


@click.command("run")
@build_option
@table_options
def command(build: str | None, no_browser: bool, **options: Any) -> None:
    """Run the table: for phones and USB pods on any computer, or with wired pods on a Raspberry Pi."""
    config = prepare_to_start(wires={"build": build}, usual_build=usual_build(), **options)
    with importing_for_good():
        from tabletally.app.browser import is_at_desktop
        from tabletally.app.run import Run
        from tabletally.app.serve import serve
        from tabletally.backends.pod_backend import PodBackend
        from tabletally.backends.pod_group import PodGroup
        from tabletally.backends.usb.ports import UsbPorts
        from tabletally.backends.usb.seats import Seats
        from tabletally.backends.usb.usb_pods import UsbPods

    usb = UsbPods(config.wires, UsbPorts(), Seats(config.data_folder()))
    pods: PodBackend = usb
    if config.wires.displays:  # only these need a Pi, or Linux
        from tabletally.backends.wired.pi import connect
        from tabletally.backends.wired.wired_pods import WiredPods

        pods = PodGroup(WiredPods(config.wires, connect(config.wires)), usb)
    run = Run(config, pods, usb)
    run.opens_browser = run.is_personal and is_at_desktop() and not no_browser
    serve(run)
