"""From a double-click to a page that asks for the first game, beside `tabletally run`."""

import shutil
import subprocess
import time
from collections import defaultdict
from contextlib import closing
from statistics import median

from playwright.sync_api import expect

from tests.benchmarks import contenders
from tests.benchmarks.figures import ms
from tests.downloads.computers import DIST, ThisComputer
from tests.support.browser import LAPTOP, open_browser
from tests.support.program import TABLETALLY


def double_click(random, size):
    subprocess.run([DIST.parent / "scripts/make-download"], check=True, capture_output=True)
    samples = defaultdict(list)
    with (
        contenders.scratch() as folder,
        closing(ThisComputer(folder)) as computer,
        open_browser() as browser,
    ):
        (computer.home / "table.toml").write_text('data = "data"\nhost = "127.0.0.1"')
        commands = {"download": computer.command(), "run": [*TABLETALLY, "run"]}
        for _ in range(size(9)):
            for name in random.sample(list(commands), 2):
                shutil.rmtree(computer.home / "data", ignore_errors=True)
                samples[name].append(_time_to_the_form(computer, browser, commands[name]))
    download, run = median(samples["download"]), median(samples["run"])
    yield (
        "A download's double-click to a usable page",
        f"{ms(download)} against {ms(run)}: {download / run:.2f}x",
    )


def _time_to_the_form(computer, browser, command):
    began = time.monotonic()
    table, link = computer.double_click(command)
    page = browser.open(link, LAPTOP)
    expect(page.get_by_label("Players")).to_be_focused()
    took = time.monotonic() - began
    page.close()
    table.terminate()
    table.wait()
    return took
