"""A GM with no terminal: the first game, and what an ordinary week needs."""

# ruff: noqa: F811 (the fixtures are imported)

import re

from playwright.sync_api import expect

from tabletally.backends.usb import firmware
from tabletally.backends.usb.board import load_board
from tabletally.backends.usb.ports import UsbPorts
from tabletally.backends.usb.seats import Seats
from tests.app.conftest import make_desktop  # noqa: F401
from tests.storage.test_missing_play import killed  # noqa: F401
from tests.support.browser import LAPTOP, assert_accessible, button, open_tab, scan, shown_pool
from tests.support.waiting import wait_until
from tests.usb.conftest import computer, quick_search  # noqa: F401
from tests.usb.test_flash import plug, uf2  # noqa: F401


def test_the_first_run_asks_for_the_game_shows_the_code_and_helps_until_a_phone_comes(browser, make_desktop):
    desktop = make_desktop()
    gm = browser.open(desktop.links[0], LAPTOP, fake_clock=True)
    gm.get_by_role("combobox", name="Game").select_option("sta")
    gm.get_by_label("Players").fill("Ana, 安娜")
    button(gm, "Start").click()
    expect(gm.get_by_role("heading", name="Scan to join Star Trek")).to_be_visible()
    assert scan(gm.screenshot()) == [desktop.access.join_url]

    expect(gm.get_by_text("The firewall.")).to_be_hidden()
    gm.clock.fast_forward(31_000)
    expect(gm.get_by_text("The firewall.")).to_be_visible()
    assert_accessible(gm)
    button(gm, "Use 198.51.100.7 (Tailscale)").click()
    expect(gm.get_by_role("img", name="QR code for http://198.51.100.7")).to_be_visible()

    phone = browser.open(desktop.link_elsewhere(desktop.access.join_url))
    button(phone, "Play as 安娜").click()
    expect(gm.get_by_text("The firewall.")).to_be_hidden()
    button(gm, "Allow").click()
    expect(gm.get_by_text("安娜 has joined")).to_be_visible()
    button(gm, "Go to the table").click()
    expect(gm.get_by_role("navigation")).to_be_visible()

    elsewhere = browser.open(desktop.link_elsewhere(desktop.access.gm_url))
    open_tab(elsewhere, "Table")
    expect(button(elsewhere, "Load a house rule")).to_be_visible()
    expect(button(elsewhere, re.compile("Stop the table|Restore a backup|Flash a pod"))).to_have_count(0)


def test_missing_play_is_chosen_over_and_that_is_taken_back_and_the_table_is_stopped(
    browser, make_desktop, killed, tmp_path
):
    (backup,) = (killed / "backups").iterdir()
    for file in killed.glob("journal.db*"):
        file.unlink()
    desktop = make_desktop(killed)
    gm = browser.open(desktop.links[0], LAPTOP)
    expect(gm.get_by_role("heading", name="Saved play is missing")).to_be_visible()
    assert_accessible(gm)
    assert desktop.request("POST", "/api/rescue?way=afresh", host="table.lan")[0] == 403
    button(gm, "Go back to the newest good backup", exact=False).click()
    button(gm, "Yes, do that").click()
    expect(shown_pool(gm, "Threat")).to_have_text("100")

    button(gm, "Gain").click()
    expect(shown_pool(gm, "Threat")).to_have_text("101")
    open_tab(gm, "Table")
    button(gm, "Restore a backup").click()
    gm.get_by_label("A backup's file").set_input_files(backup)
    expect(gm.get_by_role("dialog")).to_contain_text("up to step 100")
    button(gm, "Restore").click()
    expect(shown_pool(gm, "Threat")).to_have_text("100")
    button(gm, "Restore a backup").click()
    button(gm, "Set aside", exact=False).click()
    button(gm, "Restore").click()
    expect(shown_pool(gm, "Threat")).to_have_text("101")

    button(gm, "Stop the table").click()
    button(gm, "Stop").click()
    expect(gm.get_by_text("The table has stopped")).to_be_visible()
    wait_until(desktop.task.done)


def test_a_new_board_is_flashed_tested_and_seated_while_another_pod_plays_on(
    browser, make_desktop, computer, plug, quick_search, tmp_path
):
    playing = plug("oled", firmware.pod_files(*load_board("oled")), pod_id="0123456789abcdef")
    (tmp_path / "data").mkdir()
    Seats(tmp_path / "data").give("gm", playing.id)
    desktop = make_desktop(ports=UsbPorts(), players=["Ana"])
    gm = browser.open(desktop.links[0], LAPTOP)
    open_tab(gm, "Table")
    expect(gm.get_by_text(playing.socket.device)).to_be_visible()

    drive = computer.mount()
    button(gm, "Flash a pod").click()
    gm.get_by_label(".uf2").set_input_files({"name": "pico.uf2", "mimeType": "", "buffer": uf2()})
    button(gm, "Flash and test").click()
    button(gm, load_board("gfx")[1].title).click()
    wait_until(lambda: [file for file in drive.glob("*.uf2") if file.read_bytes() == uf2()])
    new = plug("gfx")
    for key in ("Gain", "Spend", "Extra", "Undo"):
        expect(gm.get_by_text(f"Press {key} on the pod")).to_be_visible()
        new.tap(key.lower())
    playing.tap("gain")
    expect(shown_pool(gm, "Threat")).to_have_text("1")
    expect(gm.get_by_text("Pods made ready: 1.")).to_be_visible()
    assert "restart" not in playing.seen

    button(gm, "Asking for a seat", exact=False).click()
    gm.get_by_role("combobox", name="Seat").select_option(label="Seat 1: Ana")
    button(gm, "Save").click()
    expect(button(gm, "Seat 1: Ana", exact=False)).to_be_visible()
    assert Seats(desktop.folder).ids == {"gm": playing.id, "seat1": new.id}
    desktop.close()
