import configparser
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image

from tabletally.config import load_config
from tabletally.pi import power
from tabletally.pi.plan import Install
from tabletally.pi.steps import Machine, carry_out
from tabletally.util.errors import UserError
from tabletally.util.system_clock import offer_time

CONFIG = "etc/tabletally/table.toml"
PROFILE = "etc/NetworkManager/system-connections/tabletally-hotspot.nmconnection"
UNITS = "etc/systemd/system"


def reboot(pi):
    for name in ("dev/i2c-1", "usr/sbin/mosquitto", "usr/sbin/avahi-daemon"):
        pi.put(name)


def test_the_plan_comes_first_and_no_changes_nothing(pi):
    before = pi.files()
    plan = pi.setup(answer="n", status=1)
    assert pi.files() == before
    pi.setup()
    changed = {f"/{name}" for name, content in pi.files().items() if before.get(name) != content}
    assert set(re.findall(r"(?:Create|Change) (\S+):", plan)) == changed


def test_a_rehearsal_says_that_it_is_one_before_it_asks(pi):
    assert f"files change only under {pi.root}, and no command is run" in pi.setup(answer="n", status=1)


def test_a_fresh_card_gets_its_packages_and_waits_for_a_reboot(pi):
    said = pi.setup()
    assert "apt-get install --yes --no-install-recommends mosquitto avahi-daemon" in said
    assert "systemctl disable mosquitto" in said
    assert "systemctl enable tabletally" in said
    assert "systemctl restart tabletally" not in said
    assert "sudo reboot" in said
    assert "raspberrypi.local" in said
    assert len(load_config(pi / CONFIG).wires.keypads) == 6


def test_a_table_of_usb_pods_leaves_the_boot_settings_alone_and_starts_at_once(pi):
    said = pi.setup("--build", "usb")
    assert "systemctl restart tabletally" in said
    assert not re.search("/boot/|sudo reboot", said)


def test_a_second_run_only_restarts_the_table(pi):
    pi.setup("--build", "starter", "--name", "tavern")
    reboot(pi)
    before = pi.files()
    said = pi.setup()
    assert pi.files() == before
    assert "systemctl restart tabletally" in said
    assert not re.search("Create|Change|Remove|apt-get|reboot", said)


def test_a_broker_that_the_user_installed_is_left_running(pi):
    pi.put("usr/sbin/mosquitto")
    assert "mosquitto" not in pi.setup()


def test_the_users_configuration_is_kept_and_decides_the_boot_settings(pi):
    mine = '# mine\n[wires]\nbuild = "starter"\n[wires.pods.gm]\nundo = 14\n'
    pi.put(CONFIG, mine)
    pi.setup()
    assert pi.read(CONFIG) == mine
    assert "enable_uart=0" in pi.read("boot/firmware/config.txt")
    assert "spi=off" not in pi.read("boot/firmware/config.txt")


def test_bytes_that_are_not_ours_survive(pi):
    theirs = b"# caf\xe9\r\ndtparam=i2c_baudrate=100000\r\n"
    (pi / "boot/firmware/config.txt").write_bytes(theirs)
    assert "Your own I²C speed of 100000 Hz" in pi.setup()
    assert (pi / "boot/firmware/config.txt").read_bytes().startswith(theirs)


def test_an_upgrade_starts_the_new_version_before_it_removes_the_old(pi):
    for version in ("old", "new"):
        pi.put(f"opt/tabletally/{version}/bin/tabletally")
        plan = Install(Machine(pi.root), Path("/opt/tabletally", version)).plan()
        carry_out(plan)
        reboot(pi)
    assert [step.says for step in plan[-2:]] == [
        "Run systemctl restart tabletally",
        "Remove /opt/tabletally/old",
    ]
    assert "ExecStart=/opt/tabletally/new/bin/tabletally run" in pi.read(f"{UNITS}/tabletally.service")
    assert [version.name for version in (pi / "opt/tabletally").iterdir()] == ["new"]


def test_uninstalling_leaves_the_card_as_it_was_plus_games_and_configuration(pi):
    before = pi.files()
    pi.setup("--hotspot")
    pi.put("opt/tabletally/1/bin/tabletally")
    pi.put("var/lib/tabletally/table/game", "a year of play")
    kept = {name: pi.files()[name] for name in (CONFIG, "var/lib/tabletally/table/game")}
    for _ in range(2):
        pi.setup("--uninstall")
        assert pi.files() == before | kept


def test_renaming_keeps_the_other_hosts(pi):
    pi.put("etc/cloud/cloud.cfg.d/99_raspberry-pi.cfg")
    assert "hostnamectl set-hostname table-7" in pi.setup("--name", "Table-7")
    assert pi.read("etc/hosts") == "127.0.0.1\tlocalhost\n127.0.1.1\ttable-7\n192.168.1.9\tprinter\n"
    assert pi.read("etc/cloud/cloud.cfg.d/99-keep-hostname.cfg") == "preserve_hostname: true\n"


def scan_hotspot(pi):
    return zxingcpp.read_barcode(Image.open(pi / "etc/tabletally/hotspot.png").convert("L")).text


def test_the_hotspots_code_joins_it_and_its_password_lasts(pi):
    said = pi.setup("--name", "tavern", "--hotspot")
    profile = configparser.ConfigParser()
    profile.read(pi / PROFILE)
    password = profile["wifi-security"]["psk"]
    assert (profile["wifi"]["mode"], profile["ipv4"]["method"]) == ("ap", "shared")
    assert (pi / PROFILE).stat().st_mode & 0o777 == 0o600  # or NetworkManager ignores it
    assert scan_hotspot(pi) == f"WIFI:T:WPA;S:tavern;P:{password};;"
    assert "dnsmasq-base" in said
    assert "until it has a country" in said
    assert password in pi.setup() and password in pi.setup("--hotspot")
    pi.setup("--no-hotspot")
    assert not (pi / PROFILE).exists()


@pytest.mark.parametrize(
    ("written", "scanned"), [("The Inn", "The Inn"), (r"a\\;b", r"a\;b"), ("67;97;102;195;169;", "Café")]
)
def test_a_hotspot_changed_with_nmcli_gets_a_new_code(pi, written, scanned):
    pi.put(PROFILE, f"[wifi]\nssid={written}\n[wifi-security]\npsk=\\sopen sesame\n")
    pi.setup()
    assert scan_hotspot(pi) == f"WIFI:T:WPA;S:{scanned};P: open sesame;;"


@pytest.mark.parametrize(
    ("config", "options", "cause"),
    [
        ("", ["--name", "my table; reboot"], "letters, digits"),
        ("", ["--name", "tavern\n"], "letters, digits"),
        ("", ["--build", "large"], 'Write build = "large"'),
        ("[wires.pods.gm]\ngain = 17", [], "both use GPIO17"),
        ('data = "/home/pi/games"', [], "only under /var/lib/tabletally"),
        ("[camera]\ndevice = 0", [], "run scripts/install-pi"),
    ],
)
def test_a_mistake_is_named_before_anything_changes(pi, monkeypatch, config, options, cause):
    monkeypatch.setitem(sys.modules, "cv2", None)
    pi.put(CONFIG, config)
    before = pi.files()
    assert cause in pi.setup(*options, status=2)
    assert pi.files() == before


@pytest.mark.parametrize(
    ("absent", "cause"), [("boot/firmware/config.txt", "tabletally sim"), ("usr/bin/nmcli", "NetworkManager")]
)
def test_another_kind_of_system_is_refused(pi, absent, cause):
    (pi / absent).unlink()
    assert cause in pi.setup("--hotspot", status=2)


def test_a_command_that_fails_is_named_and_stops_the_plan(stand_ins):
    stand_ins.add("first", "exit 100")
    stand_ins.add("second")
    with pytest.raises(UserError, match="This step failed: Run first 'a b'"):
        carry_out([*Machine().run("first", "a b"), *Machine().run("second")])
    assert stand_ins.take_calls() == ["first a b"]


def test_systemd_accepts_the_units_and_rates_the_service_as_confined(pi):
    pi.setup()
    units = sorted((pi / UNITS).iterdir())
    verified = subprocess.run(
        ["systemd-analyze", "verify", "--recursive-errors=no", *units], capture_output=True, text=True
    )
    assert (len(units), verified.returncode, verified.stderr) == (5, 0, "")
    rating = ["systemd-analyze", "security", "--offline=yes", "--threshold=20", "--json=short", units[-1]]
    checks = json.loads(subprocess.check_output(rating))
    assert {"User=/DynamicUser=", "NoNewPrivileges=", "ProtectSystem="} <= {
        c["name"] for c in checks if c["set"]
    }


def test_systemd_makes_a_user_who_can_reach_the_hardware(pi):
    pi.setup()
    rehearsal = [f"--root={pi.root}", "--dry-run"]
    said = subprocess.run(["systemd-sysusers", *rehearsal], capture_output=True, text=True, check=True).stderr
    groups = set(re.findall(r"Creating group '?(\w+)", said))
    assert groups == {"tabletally", "gpio", "i2c", "dialout", "video"}
    assert re.findall(r"Creating user '?(\w+)", said) == ["tabletally"]


def test_shutting_down_creates_the_file_that_systemd_watches(pi, monkeypatch):
    pi.setup()
    assert not power.can_shut_down()
    (pi / "run/tabletally").mkdir(parents=True)
    for name, value in pi.service_environment(under=pi.root).items():
        monkeypatch.setenv(name, value)
    assert power.can_shut_down()
    power.shut_down()
    watched = re.search(r"PathExists=/(.*)", pi.read(f"{UNITS}/tabletally-poweroff.path"))[1]
    assert (pi / watched).exists()


@pytest.mark.parametrize(
    ("phone", "request_made"),
    [(1_900_086_400.4, "@1900086400"), (1_800_000_000, "@1800000000"), (1_900_000_030, None)]
    + [(absurd, None) for absurd in (0, -1, 1e300, float("nan"))],
)
def test_a_believable_time_that_differs_is_left_where_systemd_watches(pi, monkeypatch, phone, request_made):
    pi.setup()
    (pi / "run/tabletally").mkdir(parents=True)
    for name, value in pi.service_environment(under=pi.root).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(time, "time", lambda: 1_900_000_000)
    offer_time(phone)
    watched = pi / re.search(r"PathChanged=/(.*)", pi.read(f"{UNITS}/tabletally-clock.path"))[1]
    assert (watched.read_text() if watched.exists() else None) == request_made


def test_the_service_keeps_its_games_in_the_folder_that_it_may_write(pi):
    pi.setup()
    ask = [sys.executable, "-c", "from tabletally.config import Config; print(Config().data_folder())"]
    folder = subprocess.check_output(ask, env=os.environ | pi.service_environment(), text=True)
    assert folder == "/var/lib/tabletally/table\n"
