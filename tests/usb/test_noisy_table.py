"""The pod's firmware, sent what no table should send.

The long run: scripts/test tests/usb/test_noisy_table.py --rounds 100 --seed N
"""

import tracemalloc
from random import Random
from types import SimpleNamespace

import pytest

from tabletally.backends import checksummed_lines
from tabletally.backends.display_pages import pages_of
from tabletally.backends.usb import protocol
from tabletally.backends.usb.board import BUILT_IN, load_board
from tabletally.backends.usb.firmware import pod_files
from tabletally.backends.usb.ports import UsbPorts
from tabletally.backends.usb.protocol import Hello, Report
from tabletally.pods.selftest import test_card as card
from tabletally.sim import usb_machine
from tabletally.sim.usb_display import MockUsbDisplay
from tests.support.waiting import until
from tests.usb.noise import damaged, junk, senseless
from tests.usb.playing import momentum, playing, says_no_table
from tests.usb.test_micropython import flashed, seated

CARD = card("fuzz", None, frozenset())
WHOLE = protocol.frame_bytes(255, None, pages_of(CARD.image))


class Finished(Exception):
    pass


class Bench:
    """Runs the board's whole main.py on the bytes that a script yields. Time passes as they are read."""

    def __init__(self, board_name, folder, monkeypatch):
        _, self.board = flashing = load_board(board_name)
        for name, content in pod_files(*flashing).items():
            (folder / name).write_bytes(content)
        monkeypatch.chdir(folder)
        monkeypatch.setattr(usb_machine, "time", SimpleNamespace(monotonic=lambda: self.now))
        self.now, self.boot, self.report, self.edges = 1.0, None, None, set()
        self.display, self._unread = MockUsbDisplay(self.board), bytearray()
        self.machine = usb_machine.MockMachine("aa", self.display, set())

    def run(self, script):
        self._script, modules, port = script, self.machine._modules, SimpleNamespace(buffer=self)
        modules["sys"] = SimpleNamespace(stdin=port, stdout=port)
        modules["select"] = SimpleNamespace(poll=lambda: self, POLLIN=1)
        modules["micropython"] = SimpleNamespace(kbd_intr=lambda _: None)
        modules["machine"].WDT = lambda timeout: SimpleNamespace(feed=lambda: None)
        with pytest.raises(Finished):
            self.machine.load("main")

    def register(self, *_):
        pass

    def ipoll(self, _milliseconds):
        return [self]

    def read(self, size):
        while len(self._unread) < size:
            self._receive()
        self.now += size / 100_000
        taken, self._unread[:size] = bytes(self._unread[:size]), b""
        return taken

    def readline(self, most=10**9):
        while b"\n" not in self._unread and len(self._unread) < most:
            self._receive()
        return self.read(min(self._unread.find(b"\n") + 1 or most, most))

    def write(self, line):
        match protocol.decode(line):
            case Hello() as hello:
                self.boot = hello.boot
            case Report() as report:
                self.report = report
                self.edges.update(enumerate((down for down, _ in report.edges), report.first))

    def _receive(self):
        if (data := next(self._script, None)) is None:
            raise Finished
        self._unread += data


def connect(bench):
    bench.boot = None
    while not bench.boot:
        yield checksummed_lines.IDENTIFY
    yield protocol.welcome(bench.boot, 0.002, 0.012)
    yield protocol.show(bench.boot, 1, 0, WHOLE)


def nonsense(random, boot):
    span = bytes([random.choice([0, 7, 8, 255]), random.choice([0, 120, 128, 255]), random.randrange(140)])
    frame = random.choice([b"\xff" + span + random.randbytes(span[2]), random.randbytes(9), WHOLE[:200]])
    line = random.choice(
        [
            protocol.welcome(boot, 0.002, 0.012),
            protocol.show(boot, random.randint(1, 3), random.randint(0, 3)),
            *[protocol.show(boot, random.randint(1, 3), 0, frame)] * 3,
            checksummed_lines.acknowledgement(f"{boot} 1"),
            protocol.bye(boot, 1),
        ]
    )
    return random.choice([junk(random), damaged(random, line), senseless(random, line), line])


def play_a_tap(bench):
    yield from connect(bench)
    assert not bench.edges
    for delay, down in ((0.1, True), (0.15, False)):
        bench.machine.changes.append((bench.now + delay, bench.board.keys[0], down))
    for number in range(2, 500):
        yield protocol.show(bench.boot, number, 1)
    assert bench.edges == {(1, 1), (2, 0)}
    assert bench.display.picture().tobytes() == CARD.image.tobytes()


@pytest.mark.parametrize("board", BUILT_IN)
def test_nonsense_makes_no_press_and_the_pod_plays_on(board, tmp_path, monkeypatch, pytestconfig):
    random, bench = Random(f"{pytestconfig.getoption('seed')}{board}"), Bench(board, tmp_path, monkeypatch)

    def script():
        for _ in range(60 * pytestconfig.getoption("rounds")):
            yield from connect(bench)
            for _ in range(10):
                yield nonsense(random, bench.boot)
        yield from play_a_tap(bench)

    bench.run(script())


def test_a_frame_that_does_not_fit_the_display_is_not_confirmed(tmp_path, monkeypatch):
    def script():
        yield from connect(bench)
        for span in (b"\x08\x00\x01x", b"\x00\x7f\x02xx", b"\x00\x00\x02x", b"\x00"):
            yield protocol.show(bench.boot, 2, 1, b"\xff" + span)
            yield b"\n\n"
            assert bench.report.confirmed == 1
            assert bench.display.picture().tobytes() == CARD.image.tobytes()

    (bench := Bench("oled", tmp_path, monkeypatch)).run(script())


def test_an_endless_line_is_not_kept(tmp_path, monkeypatch):
    def script():
        yield from connect(bench)
        tracemalloc.start()
        yield from [b"7" * 1000] * 1000
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert most < 50_000  # a Pico has about 200 KB
        yield from play_a_tap(bench)

    (bench := Bench("gfx", tmp_path, monkeypatch)).run(script())


async def test_real_micropython_bears_it_too(table, computer, quick_search, pytestconfig):
    random, left = Random(pytestconfig.getoption("seed")), [300 * pytestconfig.getoption("rounds")]

    class NoisyPorts(UsbPorts):
        def open(self, device):
            port = super().open(device)
            write = port.write

            def write_more(line):
                write(line)
                if (words := checksummed_lines.decode(line).split())[1] == "show" and left[0]:
                    write(checksummed_lines.encode(f"show {words[2]} 9 0 QQ"))  # base64 that is cut short
                    write(b"".join(nonsense(random, words[2])[:1500] for _ in range(50)))
                    left[0] -= 50

            port.write = write_more
            return port

    with flashed(computer) as pod:
        with playing(table, NoisyPorts(), seated(pod)):
            for most in range(left[0], -1, -50):
                await until(lambda: left[0] <= most)  # noqa: B023
        with UsbPorts().open(pod.socket.device) as port:
            port.write(b"\n" * 2000 + checksummed_lines.IDENTIFY)  # it may be waiting for the rest of a frame
        await until(lambda: says_no_table(pod))
        with playing(table, UsbPorts(), seated(pod)) as pods:
            await until(lambda: pods.is_on("seat1", pod))
            assert table.view.seq == 0
            pod.tap("gain")
            await until(lambda: momentum(table) == [1, 0] and pods.is_on("seat1", pod))
        await until(lambda: pod.seen)
        assert pod.seen == ["done"]  # and it never restarted
