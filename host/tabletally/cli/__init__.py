"""The `tabletally` command. Each subcommand is the `command` of the module that bears its name."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import click

from tabletally.util.errors import UserError
from tabletally.util.imports import importing_for_good


class _Mistake(click.ClickException):
    exit_code = 2


class _Subcommands(click.Group):
    """Imports only the subcommand that was asked for, since a Pi Zero takes seconds to import them all."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in iter_modules(__path__))
        return [name.replace("_", "-") for name in names if not name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _subcommand(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reporting_mistakes():  # --help and --version are printed here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _reporting_mistakes():
            super().invoke(ctx)
            sys.stdout.flush()


@cache
def _subcommand(name: str) -> click.Command:
    with importing_for_good():
        command: click.Command = import_module(f"{__name__}.{name.replace('-', '_')}").command
    return command


@contextmanager
def _reporting_mistakes() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise _Mistake(str(error)) from None
    except BrokenPipeError:
        raise  # as after `| head`, and click ends quietly
    except OSError as error:
        _drop_unwritable_output()
        about = f"{error.filename}: " if error.filename else ""
        raise _Mistake(f"{about}{error.strerror or error}.") from None


def _drop_unwritable_output() -> None:
    """Or Python would try it again on the way out, and complain a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group("tabletally", cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tabletally")
def main() -> None:
    """Momentum and Threat counters for 2d20 role-playing games."""
    if sys.stdin is None:  # closed by the caller, as with `<&-`
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(os.devnull)))
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be in any script; a console may not
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        for stream in (sys.stdout, sys.stderr):  # a pipe or a file would get a code page of 256 letters
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tabletally").setLevel(logging.INFO)
