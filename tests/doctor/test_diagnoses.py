"""Each diagnosis, from the command, on a fake Pi."""

import os
import shutil
import socket

import pytest

from tabletally.doctor import services, wiring
from tabletally.sim.tower import MockTower
from tests.support.program import free_port


def only(lines):
    assert len(lines) == 1, lines
    return lines[0]


@pytest.mark.parametrize("build", ["starter", "standard", "large"])
def test_a_sound_table_has_no_problem(doctor, make_pi, build):
    pi = make_pi(f'build = "{build}"')
    report = doctor(config=f'wires.build = "{build}"')
    assert report.problems == report.said("warning", "display") == report.said("warning", "reset") == []
    assert len(report.said("ok", "display")) == len(pi.mock.displays)
    assert len({pi.mock.picture(name).tobytes() for name in pi.mock.displays}) == len(pi.mock.displays)


def test_not_a_pi(doctor, make_pi):
    make_pi().write("proc/device-tree/model", b"Pine64\0")
    assert "tabletally sim" in only(doctor("--build", "standard").problems)
    laptop = doctor()
    assert not laptop.problems and "No USB pod" in only(laptop.said("warning", "usb"))


def test_i2c_off(doctor, make_pi):
    (make_pi().root / "dev/i2c-1").unlink()
    report = doctor()
    assert only(report.problems).startswith("i2c: I²C is switched off. Run `sudo tabletally setup`")
    assert report.said("warning", "wires")


@pytest.mark.parametrize(
    ("configured", "real", "status", "cure"),
    [
        (400, 400, "ok", ""),
        (400, 360, "ok", ""),
        (400, 250, "warning", "core clock"),
        (400, 160, "warning", "core clock"),
        (100, 100, "warning", "i2c_arm_baudrate=400000"),
    ],
)
def test_the_real_i2c_rate_is_measured(doctor, make_pi, configured, real, status, cure):
    pi = make_pi()
    pi.set_rate(configured * 1000)
    pi.mock.bus.hertz = real * 1000
    pi.mock.set_fault("loose:gm", True)
    said = only(doctor().said(status, "i2c"))
    assert f"set to {configured} kHz, and runs at about {real} kHz" in said
    assert cure in said


@pytest.mark.usefixtures("every_controller")
@pytest.mark.parametrize("fault", ["hang:seat2", "short:seat2"])
def test_a_cable_that_jams_the_bus(doctor, make_pi, fault):
    make_pi().mock.set_fault(fault, True)
    assert "bus: The bus jams through seat2's cable" in only(doctor().problems)


@pytest.mark.usefixtures("every_controller")
def test_a_bus_that_was_jammed_before_the_doctor_came(doctor, make_pi):
    pi = make_pi('reset_pin = "none"')
    pi.mock.bus.transfer(0x70, b"\x02")
    pi.mock.set_fault("short:seat1", True)
    report = doctor()
    assert "touching ground" in only(report.said("problem", "bus") + report.said("warning", "bus"))


@pytest.mark.parametrize(
    ("serial0", "others", "held"),
    [
        ("ttyS0", [], "Held by the UART: GPIO14 (seat5's gain key), GPIO15"),
        ("ttyAMA10", ["ttyAMA0"], "Held by the UART: GPIO14"),
        ("ttyAMA10", ["spidev0.0"], "Held by SPI: GPIO10 (seat4's gain key)"),
    ],
)
def test_a_pin_held_by_uart_or_spi(doctor, make_pi, serial0, others, held):
    pi = make_pi()
    for device in (serial0, *others):
        pi.write(f"dev/{device}")
    (pi.root / "dev/serial0").symlink_to(serial0)
    assert held in only(doctor().problems)
    assert doctor(config="[wires.pods]\nseat4.fitted = false\nseat5.fitted = false").problems == []


@pytest.mark.parametrize(
    ("holder", "said"), [("onewire@0", "Held by onewire@0: GPIO4"), ("tabletally", "stop it first")]
)
def test_a_pin_held_by_something_else_leaves_the_bus_alone(doctor, make_pi, holder, said):
    pi = make_pi()
    pi.holders[4] = holder
    assert said in only(doctor().problems)
    assert pi.mock.bus.carried == 0


@pytest.mark.parametrize(("device", "group"), [("i2c-1", "i2c"), ("gpiochip15", "gpio")])
def test_no_permission(doctor, make_pi, monkeypatch, device, group):
    make_pi()
    access = os.access  # root, who may be running this, is never refused by a file's mode
    monkeypatch.setattr(
        os, "access", lambda path, mode: f"/dev/{device}" not in str(path) and access(path, mode)
    )
    assert f"/dev/{device}. Run `sudo usermod -aG {group}" in only(doctor().problems)


def test_low_voltage(doctor, make_pi):
    make_pi().write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", b"1\n")
    assert only(doctor().problems).startswith("power: ")


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("no-multiplexer:0x71", "multiplexer: No multiplexer answers at 0x71."),
        ("no-expander:0x22", "expander: No expander answers at 0x22."),
        (
            "unplug:seat8",
            "display: seat8's display, at address 0x3c on channel 1 of multiplexer 0x71, does not",
        ),
        ("loose:seat2", "fails in mid-frame. Look for a loose wire. A cable over 2 m needs a slower bus."),
        ("stuck:gm", "key: gm's gain key, on GPIO4, is stuck down."),
        ("stuck:seat2", "key: seat2's gain key, on GPB0 of expander 0x20, is stuck down."),
    ],
)
def test_a_faulty_part(doctor, make_pi, fault, said):
    make_pi('build = "large"').mock.set_fault(fault, True)
    assert said in only(doctor(config='wires.build = "large"').problems)


def test_a_chattering_key(doctor, monkeypatch):
    monkeypatch.setattr(wiring, "LISTEN_SECONDS", 1)
    assert "seat3's gain key, on GPIO12, chatters" in only(
        doctor("--sim", "--fault", "chatter:seat3").problems
    )


def test_a_multiplexer_at_another_address(doctor, make_pi):
    make_pi('build = "starter"\npods.gm = { multiplexer = 0x74, channel = 2 }')
    report = doctor()
    assert "No multiplexer answers at 0x70, but something does at 0x74" in only(report.problems)
    assert "on channel 2 of multiplexer 0x74" in only(report.said("warning", "display"))


@pytest.mark.usefixtures("every_controller")
def test_reset_not_wired(doctor, make_pi):
    pi = make_pi('reset_pin = "none"')
    assert "Wire its RST to GPIO1" in only(doctor().said("warning", "reset"))
    pi.mock.set_fault("short:seat1", True)
    through, jammed = doctor().problems
    assert "seat1's cable" in through
    assert "The I²C bus is jammed" in jammed


def test_no_tower(doctor, make_pi, monkeypatch, tmp_path):
    make_pi()
    monkeypatch.setattr(services, "find_tower", lambda: None)
    assert "needs none" in only(doctor().said("warning", "tower"))
    assert "unplugged" in only(doctor(config=f'tower.port = "{tmp_path}/ttyACM0"').problems)


def test_a_tower_that_is_there(doctor):
    tower = MockTower()
    try:
        assert doctor("--sim", config=f'tower.port = "{tower.port}"').said("ok", "tower")
    finally:
        tower.close()


def test_mosquitto_missing(doctor, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    assert "apt install mosquitto" in only(doctor("--sim").said("warning", "broker"))


def test_no_broker_at_the_address(doctor):
    config = f'table = "t1"\nmqtt.broker = "mqtt://127.0.0.1:{free_port()}"'
    assert "is unreachable" in only(doctor("--sim", config=config).problems)


def test_a_port_taken(doctor, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        assert f"Port {port} is taken. Change mqtt.port" in only(
            doctor("--sim", config=f"mqtt.port = {port}").problems
        )
        monkeypatch.setattr(services, "DEFAULT_HTTP_PORT", port)
        report = doctor("--sim", config="")
        assert report.problems == []
        assert f"Port {port} is taken, so the table will pick another" in report.said("warning", "port")[0]


@pytest.mark.parametrize(("free", "status"), [(0, "problem"), (50_000_000, "warning"), (10**9, "ok")])
def test_the_disk(doctor, monkeypatch, tmp_path, free, status):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=free))
    assert doctor("--sim").said(status, "disk")
    assert not (tmp_path / "data").exists()


def test_a_data_folder_that_cannot_be_made(doctor, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be saved" in only(doctor("--sim", "--data", f"{tmp_path}/file/games").problems)
