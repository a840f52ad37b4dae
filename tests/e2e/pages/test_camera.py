"""The whole program, with the simulator's drawn camera."""

from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from tabletally.app import camera
from tabletally.config.camera import NamedCamera
from tests.support.browser import TV, button, open_tab


def test_drawn_dice_are_read_and_only_the_gm_sees_the_tray(browser, make_sim):
    sim = make_sim("--players", "Ana,Ben", "--camera", "drawn")
    links = sim.logins()["links"]
    simulator, gm = browser.open(f"{sim.url}/sim", TV), browser.open(links["gm"])
    expect(simulator.get_by_text("drawn by the simulator")).to_be_visible()
    open_tab(gm, "Table")
    gm.get_by_text("Show the tray").click()
    expect(gm.get_by_text("No d20 is in view")).to_be_visible()

    simulator.get_by_label("Faces to throw").fill("17 4")
    button(simulator, "Throw").click()
    expect(simulator.locator(".roll .face b")).to_have_text(["17", "4"])
    expect(gm.get_by_alt_text("The tray. Dice found: 17, 4")).to_be_visible()

    keys = ["", *(link.partition("#")[2] for name, link in links.items() if name != "gm")]
    asked = [("/view", None, key) for key in keys] + [("/choices", None, ""), ("", b'{"camera": null}', "")]
    for path, body, key in asked:
        request = Request(f"{sim.url}/api/camera{path}", body, {"Authorization": f"Bearer {key}"})
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(request)
    assert [file for file in sim.data.rglob("*") if file.is_file() and b"JFIF" in file.read_bytes()] == []

    button(simulator, "Camera").click()
    simulator.get_by_text("Unplugged", exact=True).click()
    expect(gm.get_by_text("The camera (drawn) is unplugged.").first).to_be_visible()
    simulator.get_by_text("Unplugged", exact=True).click()
    expect(gm.get_by_text("The picture is good.")).to_be_visible()

    button(gm, "No camera").click()
    expect(gm.get_by_text("Choose a camera to read dice")).to_be_visible()
    expect(gm.locator(".camera img")).to_be_hidden()
    button(gm, "As configured (drawn)").click()
    expect(gm.get_by_alt_text("The tray. Dice found: 17, 4")).to_be_visible()


def test_a_guess_is_one_tap_on_a_phone(browser, served):
    ana = served.phone(browser, "seat1")
    served.play("as Ana arm target=12 difficulty=1")
    served.call(lambda table: table.land([3, 9], guesses=(1,)))
    expect(ana.locator(".throw .face b")).to_have_text(["3", "9?"])
    expect(button(ana, "Bank the throw")).to_be_hidden()
    button(ana, "Yes, die 2 shows 9").click()
    expect(button(ana, "Bank the throw")).to_be_enabled()


def test_a_camera_that_cannot_be_chosen_says_why(browser, served, monkeypatch):
    connected = [NamedCamera("usb-1", "Webcam")]
    monkeypatch.setattr(camera, "_connected", lambda _in_use: list(connected))
    gm = served.phone(browser, "gm", guarded=True)  # with its clock stopped, the list is not refreshed
    button(gm, "Table").press("Enter")
    gm.get_by_role("switch", name="Choose a camera").press("Space")
    expect(button(gm, "Webcam")).to_be_visible()
    connected.clear()
    button(gm, "Webcam").press("Enter")
    expect(gm.get_by_text("That camera is no longer connected.")).to_be_visible()
    assert "400" in browser.errors.pop()
