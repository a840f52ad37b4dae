"""What a user installs must run outside the checkout, with no development packages beside it."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True)


def wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl")).as_uri()


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


def install(source, folder, python=sys.executable, extras=""):
    """Returns the command, in a new environment under `folder`."""
    uv("venv", "--python", python, folder / "env")
    uv("pip", "install", "--python", folder / "env", f"tabletally[{extras}] @ {source}")
    return folder / "env/bin/tabletally"


@pytest.mark.parametrize(("source", "build"), [(wheel, "usb"), (git_url, "standard")])
def test_an_installed_copy_runs_the_simulator(make_sim, tmp_path, monkeypatch, source, build):
    """Simulated USB pods run the very files that `pods flash` would copy."""
    monkeypatch.chdir(tmp_path)
    program = install(source(tmp_path), tmp_path)
    sim = make_sim("--ruleset", "dune", "--build", build, launcher=[program])
    with sim.app() as app:
        sim.tap("seat1", "gain")
        app.wait_for("seat/1/momentum", "1")
    assert b"<script" in sim.get("/sim") and sim.oled("seat1").getbbox()
    flash = [program, "pods", "flash", "--port", tmp_path / "no-port", "--wait", "0"]
    assert "neither a pod" in subprocess.run(flash, capture_output=True, text=True).stderr
