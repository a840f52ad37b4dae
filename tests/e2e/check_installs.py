"""Installs the program in each way that a user can, and uses it: scripts/test tests/e2e/check_installs.py

That makes sixteen environments, so the test command leaves this out. uv finds or fetches each Python.
"""

import json
import subprocess
from pathlib import Path

import cv2
import pytest

from tabletally.sim.camera import DrawnTray, Placed, Scene
from tests.e2e.test_install import ROOT, git_url, install, wheel


def shipped_files():
    listed = subprocess.check_output(["git", "ls-files", "host", "firmware"], cwd=ROOT, text=True)
    return [Path(file.removeprefix("host/tabletally/")) for file in listed.splitlines()]


@pytest.mark.parametrize("extras", ["", "camera", "pixels", "camera,pixels"])
@pytest.mark.parametrize("source", [wheel, git_url])
@pytest.mark.parametrize("python", ["3.11", "3.13"])
def test_an_install_works_and_names_the_extra_that_it_lacks(
    make_sim, tmp_path, monkeypatch, python, source, extras
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/no-bluetooth")
    program = install(source(tmp_path), tmp_path, python, extras)

    def run(line):
        return subprocess.run([program, *line.split()], capture_output=True, text=True, timeout=120)

    package = tmp_path / f"env/lib/python{python}/site-packages/tabletally"
    assert [file for file in shipped_files() if not (package / file).exists()] == []

    sim = make_sim("--ruleset", "dune", launcher=[program])
    with sim.app() as app:
        sim.tap("seat1", "gain")
        app.wait_for("seat/1/momentum", "1")
    assert all(b"<script" in sim.get(page) for page in ("/", "/gm", "/sim"))
    sim.kill()
    sim.start()
    with sim.app() as app:
        app.wait_for("seat/1/momentum", "1")

    tray = DrawnTray(seed=1)
    cv2.imwrite("tray.png", tray.draw(Scene((Placed(tray.dice[0], 17, 400, 260, 1),))))
    read = run("camera read --json tray.png")
    if "camera" in extras:
        assert [die["face"] for die in json.loads(read.stdout)["dice"]] == [17]
    else:
        assert read.returncode == 2 and "[camera]" in read.stderr

    pair = run("pixels pair 1 --data dice")
    assert pair.returncode == 2
    assert ("Bluetooth, which is off or missing" if "pixels" in extras else "[pixels]") in pair.stderr
