"""Builds the virtual Pi's kernel and cards. Each stage is kept until something that went into it changes."""

import hashlib
import io
import shutil
import subprocess
import tarfile
import tomllib
from functools import cache
from pathlib import Path

import platformdirs

from tests.virtual_pi.machine import VirtualPi

RELEASED = "d6198e9"  # version 0.1.0
CACHE = platformdirs.user_cache_path("tabletally-virtual-pi")
CLONE = Path(__file__).parents[2]

_HERE = Path(__file__).parent
_INSTALLED_FROM = ["pyproject.toml", "README.md", "LICENSE", "host", "firmware", "scripts/install-pi"]
_FOR_THE_GUEST = "--python-version 3.13 --only-binary :all:"


@cache
def kernel():
    inputs = [file.read_bytes() for file in sorted((_HERE / "kernel").iterdir())]
    return _stage("kernel", inputs, lambda out: _run(_HERE / "kernel/build", CACHE / "linux", out))


@cache
def blank_card():
    download, make_card = _HERE / "debian/download", _HERE / "debian/make-card"
    debian = _stage("debian", [download.read_bytes()], lambda out: _run(download, out))
    lgpio = _stage("lgpio", [], lambda out: _pip("install", "--target", out, "adafruit-lgpio"))
    inputs = [debian, kernel(), lgpio]
    return _stage("blank", [*inputs, make_card.read_bytes()], lambda out: _run(make_card, *inputs, out))


@cache
def installed_card(revision=None):
    """A blank card on which install-pi has run, just before its reboot. None is the working tree."""

    def build(out):
        copy_card(blank_card(), out)
        with VirtualPi(kernel(), out) as pi:
            pi.switch_on(usb_stick=usb_stick(revision))
            assert "sudo reboot" in install(pi)
            pi.reboot()

    return _stage(f"installed_{revision or 'now'}", [blank_card(), usb_stick(revision)], build)


@cache
def usb_stick(revision=None):
    """A tar file with the clone, and the wheels that pip would otherwise fetch from the internet."""
    files = _sources(revision)
    project = tomllib.loads(files["pyproject.toml"].decode())
    wanted = project["project"]["dependencies"] + project["build-system"]["requires"]
    name = revision or "now"
    wheels = _stage(f"wheels_{name}", wanted, lambda out: _pip("download", "--dest", out, *wanted))

    def build(out):
        with tarfile.open(out / "stick.tar", "w") as tar:
            tar.add(wheels, "srv/wheels")
            for path, content in files.items():
                member = tarfile.TarInfo(f"home/pi/tabletally/{path}")
                member.size, member.mode, member.mtime = len(content), 0o755, 1_700_000_000
                tar.addfile(member, io.BytesIO(content))

    return _stage(f"stick_{name}", [wheels, files], build) / "stick.tar"


def add_packages(folder, *packages):
    """Installs them here for the Pi's Python, since that takes minutes on the emulated processor."""
    _run("uv", "pip", "install", "--python=3.13", "--compile-bytecode", "--target", folder, *packages)


def image_of(folder):
    """A USB stick that the Pi can mount."""
    _run("mke2fs", "-q", "-t", "ext4", "-d", folder, image := folder.with_suffix(".img"), "512M")
    return image


def install(pi):
    """Runs the installer on the USB stick, as the Pi's ordinary user."""
    pi.run("rm -rf /home/pi/tabletally /srv/wheels; tar --extract --touch --directory / --file /dev/vdc")
    return pi.run("tabletally/scripts/install-pi --yes", user="pi")


def copy_card(card, folder):
    _run("cp", "--sparse=always", card / "root.img", card / "boot.img", folder)


def _sources(revision):
    def git(*words):
        return subprocess.check_output(["git", "-C", CLONE, *words, "--", *_INSTALLED_FROM])

    if revision:
        with tarfile.open(fileobj=io.BytesIO(git("archive", revision))) as tar:
            return {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}
    paths = git("ls-files", "--cached", "--others", "--exclude-standard").decode().splitlines()
    return {path: (CLONE / path).read_bytes() for path in paths if (CLONE / path).exists()}


def _stage(name, inputs, build):
    folder = CACHE / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}"
    if not folder.exists():
        for older in CACHE.glob(f"{name}-*"):
            shutil.rmtree(older)
        (unfinished := CACHE / f"{name}-unfinished").mkdir(parents=True)
        print(f"\nBuilding {folder}", flush=True)
        build(unfinished)
        unfinished.rename(folder)
    return folder


def _pip(verb, *words):
    _run("uv", "tool", "run", "pip", verb, *_FOR_THE_GUEST.split(), *words)


def _run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stdout[-4000:]}"
