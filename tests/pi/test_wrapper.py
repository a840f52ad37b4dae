"""/usr/local/bin/tabletally, moved onto a scratch card, with stand-ins for sudo and systemctl."""

import json
import re
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from tests.support.program import Program

STOPPED_MEANWHILE = ["systemctl stop tabletally", "systemctl start --no-block tabletally"]

# Like the real one, it drops the environment unless told not to. It asks only root for no password, and
# nobody is there to type one a second time.
SUDO = """
[ -n "${AS_ROOT:-}" ] || [ ! -e "$0.late" ] || exit 1
clear=-i root=yes
while :; do
    case $1 in --preserve-env) clear= ;; --set-home) ;; -u) root= && shift ;; *) break ;; esac
    shift
done
exec env $clear PATH="$PATH" AS_ROOT=$root "$@"
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def shell(pi, home, stand_ins, monkeypatch):
    pi.setup("--build", "starter")
    (pi / "var/lib/tabletally").mkdir(parents=True)
    wrapper = pi / "usr/local/bin/tabletally"
    wrapper.write_text(re.sub("(/var/lib|/etc)", rf"{pi.root}\1", wrapper.read_text()))
    stand_ins.add("sudo", SUDO)
    stand_ins.add("systemctl", '[ "$1" != is-active ] || echo active')
    monkeypatch.delenv("TABLETALLY_CONFIG", raising=False)

    def shell(*words, status=0):
        done = subprocess.run([wrapper, *words], cwd=home, capture_output=True, text=True, input="")
        assert done.returncode == status, done.stderr
        return done.stdout

    return shell


@pytest.fixture
def program(pi, shell, stand_ins):
    """Puts a script in the real program's place."""
    wrapper = pi / "usr/local/bin/tabletally"
    real = f"{sys.prefix}/bin/tabletally"
    wrapper.write_text(wrapper.read_text().replace(real, str(stand_ins.folder / "program")))
    return lambda script="": stand_ins.add("program", script)


@pytest.fixture
def service(pi, shell, tmp_path_factory):
    """The table on a fake Pi, with the unit's environment, and a socket in the place of systemd's."""
    address, wires = f"@tabletally-{uuid.uuid4()}", tmp_path_factory.mktemp("pi")
    table = Program(
        pi / "var/lib/tabletally/table",
        *("--host", "127.0.0.1"),
        launcher=[sys.executable, "-m", "tests.support.fake_pi", wires],
        verb=["run"],
        env=pi.service_environment(under=pi.root)
        | {
            "NOTIFY_SOCKET": address,
            "WATCHDOG_USEC": "600000000",
            "PYTHONPATH": str(Path(__file__).parents[2]),
        },
    )
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as table.systemd:
        table.systemd.bind(address.replace("@", "\0"))
        table.systemd.settimeout(30)
        with table:
            yield table


def story(stand_ins):
    return [call for call in stand_ins.take_calls() if re.match("program|systemctl st", call)]


def test_the_service_reports_to_systemd_and_its_logins_need_no_options(service, shell):
    assert {service.systemd.recv(64) for _ in range(2)} == {b"READY=1", b"WATCHDOG=1"}
    assert json.loads(shell("logins", "--json"))["mqtt"] == service.logins()["mqtt"]


def test_a_running_table_is_backed_up_to_the_callers_folder_and_restored(service, shell, home, stand_ins):
    shell("games", "new", "Friday")
    for _ in range(2):
        shell("backup", "my games.backup")
    shell("games", "new", "Saturday")
    assert [file.name for file in home.iterdir()] == ["my games.backup"]
    assert story(stand_ins) == []

    stand_ins.add(
        "systemctl", f"case $1 in is-active) echo active;; stop) kill -KILL {service.process.pid};; esac"
    )
    shell("restore", "my games.backup")
    assert story(stand_ins) == STOPPED_MEANWHILE
    assert [game["name"] for game in json.loads(shell("games", "list", "--json"))][1:] == ["Friday"]


def test_a_mistyped_file_name_costs_nothing(shell, home, stand_ins):
    shell("games", "new", "Friday")
    (home / "notes.txt").write_text("mine")
    shell("backup", "notes.txt", status=2)
    shell("restore", "absent.backup", status=2)
    assert [(file.name, file.read_text()) for file in home.iterdir()] == [("notes.txt", "mine")]
    assert story(stand_ins) == []


def test_wiring_draws_this_tables_own_build_as_the_caller(shell, home, stand_ins):
    shell("wiring", "--out", "my wiring")
    assert (home / "my wiring/diagrams/breadboard-gm.yml").exists()
    assert stand_ins.take_calls() == []


@pytest.mark.parametrize("command", ["logins", "games", "export", "doctor", "pods"])
def test_commands_on_the_games_run_as_the_service(pi, shell, program, stand_ins, command):
    program('echo "$PWD" "$TABLETALLY_CONFIG" "$XDG_DATA_HOME" "$2"')
    seen = shell(command, "Ana's $game")
    assert (
        seen
        == f"{pi.root}/var/lib/tabletally {pi.root}/etc/tabletally/table.toml {pi.root}/var/lib Ana's $game\n"
    )
    calls = stand_ins.take_calls()
    assert any(re.match("sudo .*-u tabletally ", call) for call in calls)
    assert ("systemctl stop tabletally" in calls) == (command == "doctor")


def test_a_character_file_reaches_the_service_as_a_copy(shell, program, home):
    for name in ("Ana", "my sheet.json"):
        (home / name).write_text("{}")
    program('echo "$4"; basename "$5"; cat "$5"; echo; echo "$5"')
    *seen, copy = shell("sheets", "import", "--player", "Ana", "my sheet.json").splitlines()
    assert seen == ["Ana", "my sheet.json", "{}"]
    assert not Path(copy).parent.exists()


@pytest.mark.parametrize("option", [["--scenario", "my relay.toml"], ["--scenario=my relay.toml"]])
def test_a_scenario_in_the_callers_folder_starts(shell, home, option):
    (home / "my relay.toml").write_text('title = "Relay"\nruleset = "sta"')
    (home / "Friday").touch()
    assert shell("games", "new", *option, "Friday").startswith("Now playing Friday.")
    assert json.loads(shell("games", "list", "--json"))[-1]["ruleset"] == "sta"


@pytest.mark.parametrize(
    "line", ["pods flash", "pods forget", "pixels pair 1", "pixels forget 1", "camera", "camera --once"]
)
def test_the_table_lets_go_of_its_devices_meanwhile(shell, program, stand_ins, line):
    program()
    shell(*line.split())
    assert story(stand_ins) == [STOPPED_MEANWHILE[0], f"program {line}", STOPPED_MEANWHILE[1]]


def test_photographs_are_read_while_the_table_plays(shell, program, stand_ins):
    program()
    shell("camera", "read", "tray.png")
    assert stand_ins.take_calls() == ["program camera read tray.png"]


def test_the_table_comes_back_even_when_the_doctor_finds_a_problem(shell, program, stand_ins):
    program("exit 1")
    shell("doctor", status=1)
    assert story(stand_ins) == [STOPPED_MEANWHILE[0], "program doctor", STOPPED_MEANWHILE[1]]


@pytest.mark.parametrize("command", ["doctor", "tower", "run"])
def test_the_table_comes_back_when_sudo_has_forgotten_the_password(shell, program, stand_ins, command):
    program(f"touch {stand_ins.folder}/sudo.late")
    shell(command)
    assert story(stand_ins) == [STOPPED_MEANWHILE[0], f"program {command}", STOPPED_MEANWHILE[1]]


@pytest.mark.parametrize("command", ["doctor", "run", "logins"])
def test_a_brokers_login_is_passed_on_but_never_on_a_command_line(
    shell, program, stand_ins, monkeypatch, command
):
    monkeypatch.setenv("TABLETALLY_MQTT_USERNAME", "table7")
    monkeypatch.setenv("TABLETALLY_MQTT_PASSWORD", "open sesame")
    program('echo "$TABLETALLY_MQTT_USERNAME:$TABLETALLY_MQTT_PASSWORD"')
    assert shell(command) == "table7:open sesame\n"
    assert "sesame" not in str(stand_ins.take_calls())


def test_a_table_that_the_user_stopped_stays_stopped(shell, program, stand_ins):
    program()
    stand_ins.add("systemctl", "echo inactive; exit 3")
    shell("doctor")
    assert story(stand_ins) == ["program doctor"]


@pytest.mark.parametrize("option", ["--help", "--sim", "--data=elsewhere"])
def test_help_and_other_tables_leave_the_service_alone(shell, program, stand_ins, option):
    program()
    shell("doctor", option)
    assert stand_ins.take_calls() == [f"program doctor {option}"]


def test_a_failed_backup_spares_the_last_one(shell, program, home):
    (home / "friday.backup").write_text("last week")
    program('[ "$1" = restore ] || { echo half; exit 2; }')
    shell("backup", "friday.backup", status=2)
    assert [(file.name, file.read_text()) for file in home.iterdir()] == [("friday.backup", "last week")]
