"""What commands cost at a table with sheets, NPCs, Traits and six open pages."""

import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tabletally.config.wires import Wires
from tests.benchmarks import contenders
from tests.benchmarks.figures import ms
from tests.support.pods import OFFICER

SEATS = [f"seat{number}" for number in range(1, 6)]
MOST_MOMENTUM = 6
TURN = 20  # presses at one table before the next has its turn
APART = 0.1
PRESS, TRACK, ROLL = "A press", "A change to a track", "A step of a roll"


class FullTable:
    def __init__(self, contender, gm, pages):
        self._finger, self._pid = contender.finger, contender.program.process.pid
        self._gm, self._pages = gm, pages
        self.costs = defaultdict(Counter)

    def press(self, keys):
        """Each of `keys` is a pod and one of its keys."""
        pins, edges = Wires().keypads, []
        for number, (pod, key) in enumerate(keys):
            edges += [(number * APART, pins[pod][key], True), (number * APART + 0.04, pins[pod][key], False)]
        with self._counting(PRESS, len(keys)):
            self._finger.drive(edges)
            time.sleep(APART - 0.04)

    def play(self, kind, commands):
        """They come over MQTT, which is the same at a table with no pages. The pods draw each of them."""
        with self._counting(kind, len(commands)):
            for command in commands:
                self._gm.send(command)
                time.sleep(APART / 2)

    def each(self, kind, measure):
        return self.costs[kind][measure] / self.costs[kind]["commands"]

    @contextmanager
    def _counting(self, kind, commands):
        for page in self._pages:
            page.heard.clear()
        before = self._cpu_seconds()
        yield
        sent = sum(len(text.encode()) for page in self._pages for text in page.heard)
        self.costs[kind].update(self._cpu_seconds() - before, commands=commands, bytes=sent)

    def _cpu_seconds(self):
        files = Path(f"/proc/{self._pid}/task").glob("*/schedstat")
        threads = {int(file.parent.name): int(file.read_text().split()[0]) / 1e9 for file in files}
        return Counter({"the loop": threads[self._pid], "all threads": sum(threads.values())})


def press_cost(random, size):
    with ExitStack() as stack:
        usual, unwatched, few, many = tables = [
            stack.enter_context(_full_table(*shape))
            for shape in ((4, 2, True), (4, 2, False), (2, 2, True), (20, 20, True))
        ]
        for _ in range(size(10)):
            keys = list(_gains_and_spends(random))
            for table in random.sample(tables, len(tables)):
                table.press(keys)
        for kind, commands_of in ((TRACK, _track_changes), (ROLL, _steps_of_rolls)):
            for _ in range(size(5)):
                commands = list(commands_of(random))
                for table in random.sample(tables, len(tables)):
                    table.play(kind, commands)
    for kind in (PRESS, TRACK, ROLL):
        yield f"{kind}: bytes to six pages together", f"{usual.each(kind, 'bytes'):,.0f}"
        yield f"{kind}: the same with 20 NPCs and 20 Traits", f"{many.each(kind, 'bytes'):,.0f}"
        for title, dearer, cheaper in (
            ("six pages against none", usual, unwatched),
            ("20 NPCs and Traits against 2", many, few),
        ):
            for part in ("the loop", "all threads"):
                more, less = dearer.each(kind, part), cheaper.each(kind, part)
                yield f"{kind}: CPU, {title}, {part}", f"{ms(more)} against {ms(less)}: {more / less:.2f}x"


def _track_changes(random):
    for _ in range(TURN // 4):
        seats = random.sample(SEATS, 2)
        yield from (f"as {seat} track stress {change}" for change in ("+1", "-1") for seat in seats)


def _steps_of_rolls(random):
    for _ in range(TURN // 4):
        seat, pair = (
            random.choice(SEATS),
            random.choice(["control+conn", "daring+security", "reason+science"]),
        )
        yield f"as {seat} arm {pair} difficulty={random.randint(1, 2)}"
        yield from (f"as {seat} face {die} {random.randint(1, 20)}" for die in (1, 2))
        yield f"as {seat} bank"


def _gains_and_spends(random):
    """They move the shared pool, and so what everyone can afford. It ends at 0, where it began."""
    pool = 0
    for left in range(TURN, 0, -1):
        gains = pool == 0 or (pool < min(left, MOST_MOMENTUM) and random.random() < 0.5)
        pool += 1 if gains else -1
        yield random.choice(SEATS), "gain" if gains else "spend"


@contextmanager
def _full_table(npcs, traits, watched):
    with ExitStack() as stack:
        contender = stack.enter_context(
            contenders.tabletally("--ruleset", "sta", page=False, KERNEL_STAMPS="on")
        )
        program, pages = contender.program, []
        gm = stack.enter_context(program.app("gm", listen="tabletally/table/reply/gm"))
        guards = [f"Guard{number}" for number in range(npcs)]
        for command in (
            *(f"npc add {name}" for name in guards),
            *(
                f"as {name} sheet {OFFICER.replace('control=10', f'control={7 + n % 6}')}"
                for n, name in enumerate((*SEATS, *guards))
            ),
            *(f"trait Smoke{number}" for number in range(traits)),
        ):
            assert gm.ask(command)["ok"], command
        if watched:
            pages = stack.enter_context(contenders.seated_pages(program, len(SEATS)))
        table, seq = FullTable(contender, gm, pages), gm.ask("odds target=9 difficulty=1")["state"]["seq"]
        yield table
        seq += sum(cost["commands"] for cost in table.costs.values())
        assert gm.ask("odds target=9 difficulty=1")["state"]["seq"] == seq, "A command did not count."
        assert all(page.state(seq) for page in pages)
