"""`tabletally pixels`: says which Pixels dice belong to which seat."""

import asyncio
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tabletally.cli._options import config_option, data_option, sim_option
from tabletally.config import load_config
from tabletally.config.pixels import PairedDie, keep_paired_dice, owner_of, paired_dice, require_pixels_extra
from tabletally.engine.logins import PLAYING_LOGINS, SEATS, Login
from tabletally.util.errors import UserError
from tabletally.util.files import claim


def _in_folder(command: Callable[..., None]) -> Callable[..., None]:
    """Real dice are for the real table, even where only the simulator has run so far."""

    @data_option
    @config_option
    @sim_option
    @wraps(command)
    def found(data: str | None, config_file: Path | None, sim: bool, **options: Any) -> None:
        command(load_config(config_file, data=data).data_folder(sim=sim), **options)

    return found


def _login(word: str) -> Login | None:
    word = "".join(word.lower().split())
    return next((login for login in PLAYING_LOGINS if login in (word, f"seat{word}")), None)


@click.group("pixels")
def command() -> None:
    """Pair Pixels dice with seats, so that their rolls are those players'."""


@command.command("pair")
@click.argument("seats", metavar="SEAT…", nargs=-1, required=True)
@_in_folder
def pair(folder: Path, seats: tuple[str, ...]) -> None:
    """Give each SEAT (1, 2, … or gm) the d20s that you then roll. Stop the table first."""
    if unknown := [seat for seat in seats if not _login(seat)]:
        raise UserError(f"There is no seat called {unknown[0]!r}. Give a number up to {len(SEATS)}, or gm.")
    require_pixels_extra()
    with claim(folder):
        dice = {die.id: die for die in paired_dice(folder)}
        for login in filter(None, map(_login, seats)):
            dice |= {die.id: die for die in _rolled_for(login, dice)}
            keep_paired_dice(folder, list(dice.values()))


def _rolled_for(login: Login, paired: dict[str, PairedDie]) -> list[PairedDie]:
    from tabletally.backends.pixels.pairing import next_throw

    owner = owner_of(login)
    while True:
        thrown = asyncio.run(next_throw(lambda: click.echo(f"Roll the dice of {owner}, all together.")))
        if not thrown:
            raise UserError(
                f"No Pixels die was rolled, so {owner} has no new dice. Take the dice out of their cases, "
                "bring them near, and close the Pixels app: a die that it holds is silent."
            )
        for die in thrown:
            was = f", so far a die of {owner_of(paired[die.id].seat)}" if die.id in paired else ""
            if die.shape == "d20":
                click.echo(f"  {die.name} shows {die.motion.face} (battery {die.battery.percent}%{was})")
            else:
                click.echo(f"  {die.name} is a {die.shape}, and only d20s are paired")
        dice = [PairedDie(die.id, die.name, login) for die in thrown if die.shape == "d20"]
        # Somebody else may have rolled at the same moment.
        if dice and (not sys.stdin.isatty() or click.confirm("Are those the dice?", default=True)):
            click.echo(f"Paired with {owner}: {', '.join(die.name for die in dice)}.")
            return dice


@command.command("list")
@_in_folder
def list_dice(folder: Path) -> None:
    """Show which dice belong to which seat."""
    dice = sorted(paired_dice(folder), key=lambda die: PLAYING_LOGINS.index(die.seat))
    lines = (f"{die.seat:7} {die.id}  {die.name}" for die in dice)
    click.echo("\n".join(lines) or "No die is paired. Begin with: tabletally pixels pair 1")


@command.command("forget")
@click.argument("words", metavar="[SEAT|NAME|ID]…", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Forget every die.")
@_in_folder
def forget(folder: Path, words: tuple[str, ...], everything: bool) -> None:
    """Forget a seat's dice, or one die. Stop the table first."""
    if bool(words) == everything:
        raise UserError("Give a seat, a die's name or its id, or else --all.")
    with claim(folder):
        dice = [] if everything else paired_dice(folder)
        if unknown := [word for word in words if not _meant(word, dice)]:
            raise UserError(f"No paired die goes by {unknown[0]!r}. See: tabletally pixels list")
        gone = [die for die in dice if any(die in _meant(word, dice) for word in words)]
        keep_paired_dice(folder, [die for die in dice if die not in gone])
    click.echo(f"Forgot {', '.join(die.name for die in gone) or 'every die'}.")


def _meant(word: str, dice: list[PairedDie]) -> list[PairedDie]:
    named = [die for die in dice if word.strip().lower() in (die.id, die.name.lower())]
    return [die for die in dice if die.seat == _login(word)] or named
