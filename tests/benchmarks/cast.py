"""A scenario's cast in a fight, at a usual size and at the table's limits."""

import time
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from tests.benchmarks import contenders
from tests.benchmarks.figures import ms, timed
from tests.support.program import Program, shell

RATINGS = ("control", "daring", "fitness", "insight", "presence", "reason")
APART = 0.05


class Cast(NamedTuple):
    players: int
    in_view: int  # NPCs, and as many progress tracks
    on_the_bench: int


def fight(random, size):
    for cast in (Cast(5, 3, 10), Cast(12, 20, 100)):
        title = f"{cast.players} players, {cast.in_view} NPCs and tracks, {cast.on_the_bench} on the bench"
        with contenders.scratch() as folder:
            (file := folder / "cast.toml").write_text(_scenario(random, cast))
            checks = [timed(shell, "check", file, check=True) for _ in range(size(7))]
            yield f"{title}: `check` of the scenario", ms(median(checks))
            with Program(folder / "data", "--scenario", file) as program:
                for measure, samples in _play(random, program, cast, size(30)).items():
                    yield f"{title}: {measure}", ms(median(samples))


def _scenario(random, cast):
    def sheet():
        return ", ".join([*(f"{key} = {random.randint(7, 12)}" for key in RATINGS), "security = 3"])

    lines = ['title = "Fight"', 'ruleset = "sta"']
    for number in range(cast.players):
        lines += ["[[character]]", f'name = "Officer{number}"', f"sheet = {{ {sheet()} }}"]
    for number in range(cast.in_view + cast.on_the_bench):
        lines += ["[[npc]]", f'name = "Guard{number}"', f"sheet = {{ {sheet()} }}"]
        lines.append(f"hidden = {str(number >= cast.in_view).lower()}")
    for number in range(cast.in_view):
        lines += ["[[progress]]", f'name = "Door{number}"', "size = 12"]
    return "\n".join(lines)


def _play(random, program, cast, rounds):
    """Each command is timed to its reply, and to the last page that shows it. Then it is undone."""
    samples = defaultdict(list)
    with (
        program.app("gm", listen="tabletally/table/reply/gm") as app,
        contenders.seated_pages(program, cast.players) as pages,
    ):

        def by_mqtt(command):
            assert app.ask(command)["ok"], command

        def by_page(command):
            seq = pages[0].latest["table"]["state"]["seq"]
            assert pages[0].ask("do", do=command)["ok"], command
            for page in pages:
                page.state(seq + 1)

        for _ in range(rounds):
            time.sleep(APART)
            samples["`choices` over MQTT"].append(timed(by_mqtt, "choices"))
            for kind, command in _commands(random, cast).items():
                for way, give in (("over MQTT", by_mqtt), ("from a page to every page", by_page)):
                    time.sleep(APART)
                    samples[f"{kind} {way}"].append(timed(give, command))
                    by_mqtt("undo")
    return samples


def _commands(random, cast):
    number = random.randrange(cast.in_view)
    return {
        "a hit": f"hit Guard{number} {random.randint(1, 6)}",
        "a progress track's move": f"progress Door{number} +{random.randint(1, 6)}",
        "an NPC's leaving": f"npc hide Guard{number}",
    }
