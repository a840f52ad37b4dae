from tabletally.backends.usb import firmware
from tabletally.backends.usb.board import load_board
from tabletally.backends.usb.flashing import self_test
from tabletally.backends.usb.seats import Seats
from tabletally.backends.wired import pi
from tabletally.doctor import usb_pods, wiring
from tabletally.sim.usb_pod import MockHub
from tests.support.waiting import wait_until
from tests.usb.micropython_pod import MicroPythonPod

USB = 'wires = { build = "usb", board = "oled" }\nplayers = ["Ana"]'


def test_a_healthy_table_passes_the_guided_test(doctor):
    report = doctor("--sim", "--guided", config=USB)
    assert report.problems == []
    assert (len(report.said("ok", "usb")), len(report.said("ok", "key"))) == (7, 6)


def test_each_fault_is_blamed_on_its_own_pod(doctor, monkeypatch):
    monkeypatch.setattr(wiring, "LISTEN_SECONDS", 0.5)
    faults = {
        "unplug:seat1": "seat1's pod is not plugged in",
        "loose:seat2": "seat2's pod, on usb-seat2, has a display that does not answer. Check its wires.",
        "stuck:seat3": "seat3's pod, on usb-seat3, has its gain key stuck down",
        "chatter:seat4": "seat4's pod, on usb-seat4, has its gain key stuck down or chattering",
        "new:seat5": "seat5's pod is not plugged in",
    }
    report = doctor("--sim", *(f"--fault={fault}" for fault in faults), config=USB)
    assert len(report.problems) == len(faults)
    assert all(any(said in problem for problem in report.problems) for said in faults.values())
    assert "usb-seat5 has no seat" in report.said("warning", "seat")[0]


def test_a_silent_pod_is_not_also_called_missing(doctor, monkeypatch):
    monkeypatch.setattr(usb_pods, "ANSWER_SECONDS", 1)
    problems = doctor("--sim", "--fault=stall:gm", config=USB).problems
    assert "The pod on usb-gm does not answer" in problems[0] and "not plugged in" not in str(problems)


def test_a_dead_key_fails_the_guided_test(doctor, monkeypatch):
    tap = MockHub.tap
    monkeypatch.setattr(MockHub, "find", lambda _: ["usb-gm"])
    monkeypatch.setattr(MockHub, "tap", lambda hub, device, key: key == "spend" or tap(hub, device, key))
    monkeypatch.setattr(self_test, "KEY_SECONDS", 1)
    assert "Spend key was not pressed" in doctor("--sim", "--guided", config=USB).problems[0]


def test_a_laptop_with_no_pod_is_told_what_to_do(doctor, computer):
    board = computer.plug("e66058388372")
    report = doctor("--build", "usb")
    no_pod, other_board = report.said("warning", "usb")
    assert no_pod.startswith("usb: No USB pod is plugged in. ") and not report.problems
    assert f"{board.device} is not a pod" in other_board and not board.received()


def test_a_real_pod_with_older_firmware_is_found_beside_any_build(doctor, computer, tmp_path, monkeypatch):
    files = firmware.pod_files(*load_board("gfx"))
    files["settings.json"] = files["settings.json"].replace(firmware.fingerprint().encode(), b"older")
    monkeypatch.setattr(pi, "ROOT", tmp_path)
    with MicroPythonPod(computer, "gfx", files) as pod:
        (tmp_path / "data").mkdir()
        Seats(tmp_path / "data").give("seat1", pod.id)
        wait_until(lambda: pod.socket.info)
        report = doctor("--build", "bonnet")
    assert [problem.split(":")[0] for problem in report.problems] == ["pi"]
    assert report.said("ok", "usb")[0].startswith("usb: seat1's pod")
    assert "pods flash" in report.said("warning", "firmware")[0]
