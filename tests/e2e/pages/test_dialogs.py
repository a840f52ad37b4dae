"""A form opens where typing begins, and keeps what was typed."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, open_tab


@pytest.fixture
def served(serve):
    return serve("dune")


def test_a_half_typed_sheet_outlasts_a_tap_above_it_the_back_button_and_closing(browser, served):
    ana = served.phone(browser, "seat1")
    open_tab(ana, "Sheet")
    button(ana, "Type a sheet").click()
    ana.keyboard.type("76")
    ana.touchscreen.tap(180, 10)
    ana.get_by_role("textbox", name="Justice").fill("5")
    ana.keyboard.press("Escape")  # as Android's Back does
    expect(button(ana, "Finish the sheet")).to_be_visible()
    ana.goto("about:blank")
    ana.go_back()
    open_tab(ana, "Sheet")
    button(ana, "Finish the sheet").click()
    button(ana, "Keep this sheet").click()
    expect(ana.locator(".sheet dd").nth(2)).to_have_text("5")
    assert ana.locator(".sheet dd").all_inner_texts()[:2] == ["7", "6"]

    button(ana, "Change the sheet").click()
    ana.keyboard.type("4")
    button(ana, "Close").click()
    button(ana, "Finish the sheet").click()
    expect(ana.get_by_role("textbox", name="Duty")).to_have_value("4")
    button(ana, "Start again").click()
    expect(ana.get_by_role("textbox", name="Duty")).to_have_value("7")
    ana.touchscreen.tap(180, 10)
    expect(button(ana, "Change the sheet")).to_be_visible()
    expect(ana.get_by_role("dialog")).to_be_hidden()


def test_a_dialog_with_nothing_to_type_opens_on_its_heading(browser, served):
    ana = served.phone(browser, "seat1")
    open_tab(ana, "Device")
    button(ana, "Leave the seat").click()
    expect(ana.get_by_role("heading", name="Leave the seat")).to_be_focused()


def test_a_form_says_what_it_will_do_and_closes_when_another_game_is_played(browser, served):
    gm = served.phone(browser, "gm")
    open_tab(gm, "Fight")
    button(gm, "Add a progress track").click()
    gm.keyboard.type("Reactor")
    expect(gm.get_by_label("Marks")).to_have_value("")
    expect(gm.locator("dialog .outcome")).to_contain_text("Reactor: 0 of 10")
    served.call(lambda table: table.games.new("Next", "sta", ("Cy",)))
    expect(gm.get_by_role("dialog")).to_be_hidden()
