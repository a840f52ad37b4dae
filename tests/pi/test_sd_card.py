"""`sd-card` on a scratch boot drive, and the first boot's script with stand-ins for the system."""

import os
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from tabletally import scenarios
from tabletally.cli import main
from tabletally.config import load_config
from tabletally.devices.access import Access
from tests.support import imager

STATUS = "tabletally-status.txt"


@pytest.fixture
def drive(pi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drive = pi / "boot/firmware"
    (drive / "cmdline.txt").write_text("console=tty1 rootwait resize\n")
    imager.customise(drive)
    return drive


def sd_card(drive, *options, status=0):
    result = CliRunner().invoke(main, ["sd-card", str(drive), *options])
    assert result.exit_code == status, result.output
    return result.output


def test_the_imagers_files_stay_as_they_were_and_the_key_stays_off_the_card(pi, drive, tmp_path):
    before = pi.files()
    assert "Note" not in sd_card(drive)
    (link,) = imager.printed((tmp_path / "gm-link-written.html").read_text())
    site, key = link.split("#")
    assert site == "http://written.local:8020/gm"
    assert before.items() <= pi.files().items()
    assert not any(key.encode() in content for content in pi.files().values())


def test_setup_makes_the_table_that_the_page_describes_and_prints_no_secret(pi, drive, tmp_path, monkeypatch):
    sd_card(drive, "--table", "Hall-3", "--build", "usb", "--hotspot")
    network, password, link = imager.printed((tmp_path / "gm-link-hall-3.html").read_text())
    said = pi.setup("--yes", "--card", str(drive / "tabletally/settings"))
    config = load_config(pi / "etc/tabletally/table.toml")
    assert (config.table, config.wires.build, network) == ("Hall-3", "usb", "hall-3")
    assert f"psk={password}" in pi.read(
        "etc/NetworkManager/system-connections/tabletally-hotspot.nmconnection"
    )
    assert "set-hostname hall-3" in said and password not in said
    monkeypatch.setenv("XDG_DATA_HOME", pi.service_environment(under=pi.root)["XDG_DATA_HOME"])
    assert Access(config.data_folder()).is_printed_key(link.removeprefix("http://10.42.0.1:8020/gm#"))


def test_the_printed_link_follows_a_data_folder_of_ones_own(pi, drive, tmp_path):
    (pi / "etc/tabletally").mkdir(parents=True, exist_ok=True)
    (pi / "etc/tabletally/table.toml").write_text('data = "/var/lib/tabletally/club"')
    sd_card(drive)
    pi.setup("--yes", "--card", str(drive / "tabletally/settings"))
    (link,) = imager.printed((tmp_path / "gm-link-written.html").read_text())
    assert Access(pi / "var/lib/tabletally/club").is_printed_key(link.partition("#")[2])


def test_a_scenario_is_checked_before_the_card_is_touched_and_becomes_the_first_game(pi, drive, tmp_path):
    (file := tmp_path / "mine.toml").write_text('title = "Relay"\nruleset = "nothing"\n')
    before = pi.files()
    assert "ruleset: 'nothing'" in sd_card(drive, "--scenario", str(file), status=2) and pi.files() == before

    file.write_text('\ufefftitle = "Relay"\r\nruleset = "dune"\r\n[[character]]\r\nname = "Zoë"\r\n')
    sd_card(drive, "--scenario", str(file))
    pi.setup("--yes", "--card", str(drive / "tabletally/settings"))
    cast = scenarios.load(str(pi / load_config(pi / "etc/tabletally/table.toml").scenario.lstrip("/"))).cast
    assert (cast.title, cast.character[0].name) == ("Relay", "Zoë")


def test_the_card_carries_a_program_that_runs(drive, tmp_path):
    sd_card(drive)
    (wheel,) = drive.glob("tabletally/*.whl")
    subprocess.run(
        ["uv", "pip", "install", "-q", "--no-deps", "--offline", "--target", "site", wheel], check=True
    )
    script = "import tabletally.backends.usb.firmware as f; print(f.FOLDER, len(f.program_files()) > 3)"
    said = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": "site"})
    assert said.decode().split() == [str(tmp_path / "site/tabletally/firmware"), "True"]
    assert (tmp_path / "site/bin/tabletally").exists()
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "__pycache__" in name]


def test_each_card_gets_a_page_of_its_own_and_none_is_saved_on_the_card(drive, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    sd_card(drive)
    monkeypatch.chdir(drive)
    sd_card(".")
    assert sorted(page.name for page in tmp_path.rglob("*.html")) == [
        "gm-link-written-2.html",
        "gm-link-written.html",
    ]
    assert len(list(tmp_path.glob("*.html"))) == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("config.txt", None, "not a Raspberry Pi's boot drive"),
        ("user-data", None, "no cloud-init"),
        ("vendor-data", "#cloud-config\n", "somebody else's"),
        (STATUS, "The table is installed.\r\n", "already a table"),
    ],
)
def test_any_other_folder_is_refused_and_left_alone(pi, drive, tmp_path, name, text, cause):
    (drive / name).unlink() if text is None else (drive / name).write_text(text)
    before = pi.files()
    assert cause in sd_card(drive, status=2)
    assert pi.files() == before and not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize("table", ["a b", "-a", "a_b", 'x"\nhost="', "é", ""])
def test_a_name_that_no_pi_can_have_is_refused(drive, table):
    assert "letters, digits" in sd_card(drive, "--table", table, status=2)


def test_what_may_stop_the_first_boot_is_pointed_out(drive):
    (drive / "cmdline.txt").write_text("console=tty1\n")
    (drive / "network-config").write_text("# wifis:\n")
    said = sd_card(drive, "--hotspot")
    assert "been in a Pi" in said and "network cable" in said and "no country" in said


def test_a_failed_first_boot_says_why_and_the_next_finishes_and_wipes(pi, drive, stand_ins, tmp_path):
    sd_card(drive, "--hotspot")
    for program in ("dpkg", "cloud-init", "systemctl", "sync"):
        stand_ins.add(program)
    pi.put("var/log/syslog")
    (pi / "var/lib/dpkg/updates").mkdir(parents=True)
    os.link(drive / "tabletally/settings/card.json", old_blocks := tmp_path / "old blocks")

    def boot():
        environment = os.environ | {"TABLETALLY_ROOT": str(pi.root)}
        return subprocess.run(["sh", drive / "tabletally/first-boot.sh"], env=environment).returncode

    stand_ins.add("sudo", "echo Could not resolve the mirror; exit 100")
    assert boot() == 1
    assert "failed" in (said := (drive / STATUS).read_text()) and "Could not resolve the mirror" in said
    assert "systemctl reboot" not in stand_ins.take_calls()

    stand_ins.add("sudo")
    assert boot() == 0
    calls = stand_ins.take_calls()
    assert calls[-1] == "systemctl reboot"
    assert any(call.endswith(f"setup --yes --card {drive}/tabletally/settings") for call in calls)
    assert {file.name for file in drive.iterdir()} == {"config.txt", "cmdline.txt", STATUS, *imager.FILES}
    assert set(old_blocks.read_bytes()) == {0}
