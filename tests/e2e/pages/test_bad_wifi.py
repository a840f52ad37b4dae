"""The page says what it does not know, and finds out."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.e2e.pages.wifi import Wifi
from tests.support.browser import button, open_tab, shown_pool
from tests.support.waiting import wait_until

SILENCE_MS = 5_000
TOO_LATE_TO_RETRY_MS = 22_000


@pytest.fixture
def wifi(served):
    with closing(Wifi(served.http_port)) as wifi:
        yield wifi


@pytest.fixture
def phone(browser, served, wifi):
    return lambda login: served.phone(browser, login, port=wifi.port, fake_clock=True)


def stay_away(page, wifi, milliseconds):
    page.clock.fast_forward(milliseconds)
    expect(page.locator(".offline")).to_be_visible()
    expect(page.locator(".key.gain:enabled")).to_have_count(0)
    wifi.to_table = wifi.to_phone = True


@pytest.mark.parametrize("lost", ["to_table", "to_phone"])
def test_taps_on_their_way_are_shown_and_count_once_after_a_short_drop(phone, served, wifi, lost):
    gm = phone("gm")
    setattr(wifi, lost, False)
    for _ in range(3):
        button(gm, "Gain").click()
    expect(gm.locator(".key.gain")).to_have_attribute("aria-busy", "true")
    expect(gm.locator(".key.gain .waiting")).to_have_text("3")
    stay_away(gm, wifi, SILENCE_MS)
    served.play("gain 10")
    expect(gm.get_by_text("“Gain” counted")).to_have_count(3)
    expect(shown_pool(gm, "Threat")).to_have_text("13")


def test_a_spend_that_is_on_its_way_says_so_and_cannot_be_bought_again(phone, served, wifi):
    served.play("as Ana gain 6")
    ana = phone("seat1")
    open_tab(ana, "Buy")
    wifi.to_phone = False
    for _ in range(2):
        button(ana, "Trait", exact=False).first.click()
    expect(ana.get_by_text("Sending…")).to_be_visible()
    stay_away(ana, wifi, SILENCE_MS)
    expect(ana.get_by_text("“Trait” counted")).to_have_count(1)
    assert served.view.seats[0].momentum == 4


def open_amount(page):
    open_tab(page, "Buy")
    page.get_by_text("Enter amount").click()
    button(page, "Gain").click()


@pytest.mark.parametrize("meanwhile", ["waits", "closes the form", "reloads"])
def test_a_form_whose_reply_was_lost_counts_once_and_the_page_says_so(phone, served, wifi, meanwhile):
    ana = phone("seat1")
    open_amount(ana)
    wifi.to_phone = False
    ana.locator("dialog .main").click()
    wait_until(lambda: served.log)
    if meanwhile == "closes the form":
        button(ana, "Close").click()
    stay_away(ana, wifi, TOO_LATE_TO_RETRY_MS)
    if meanwhile == "reloads":
        ana.reload()
    expect(ana.locator(".cut-off")).to_contain_text("“Gain” counted. Ana gains 2")
    expect(ana.get_by_role("dialog")).to_be_hidden()
    served.play("gain")
    expect(ana.locator(".unseen[role=status]")).to_have_text("GM gains 1 Threat")
    button(ana, "OK").click()
    assert len(served.log) == 2


def test_a_form_that_never_arrived_is_not_sent_late_and_is_kept(phone, served, wifi):
    ana = phone("seat1")
    open_amount(ana)
    ana.get_by_role("textbox", name="Amount").fill("3")
    wifi.to_table = False
    ana.locator("dialog .main").click()
    stay_away(ana, wifi, TOO_LATE_TO_RETRY_MS)
    expect(ana.locator("dialog .outcome")).to_have_text("That never reached the table.")
    expect(ana.locator(".cut-off")).to_contain_text("did not count")
    assert served.log == []
    ana.locator("dialog .main").click()
    expect(ana.locator(".count.momentum")).to_have_text("Momentum3")
    expect(ana.locator(".cut-off")).to_have_count(0)


def test_a_new_slot_whose_reply_was_lost_is_not_left_ready_to_repeat(phone, served, wifi):
    gm = phone("gm")
    open_tab(gm, "Table")
    button(gm, "New slot").click()
    wifi.to_phone = False
    gm.locator("dialog .main").click()
    stay_away(gm, wifi, SILENCE_MS)
    expect(gm.locator(".cut-off")).to_contain_text("“New slot” may or may not have happened")
    expect(gm.get_by_role("dialog")).to_be_hidden()


def test_the_gm_plays_for_the_same_person_through_a_drop_a_swap_and_a_reload(phone, served, wifi):
    gm = phone("gm")
    button(gm, "Play for Ana", exact=False).click()
    expect(gm.get_by_text("Playing for Ana")).to_be_visible()
    wifi.to_phone = False
    stay_away(gm, wifi, SILENCE_MS)
    served.play("seat Ana 2")
    button(gm, "Gain").click()
    expect(shown_pool(gm, "Momentum")).to_have_text("1")
    gm.reload()
    button(gm, "Gain").click()
    expect(shown_pool(gm, "Momentum")).to_have_text("2")
    assert [(seat.name, seat.momentum) for seat in served.view.seats] == [("Ben", 0), ("Ana", 2)]
    served.play("leave Ana")
    expect(gm.get_by_text("the keys are the GM's again")).to_be_visible()


@pytest.mark.parametrize(("page", "file"), [("gm", "pools.js"), ("screen", "base.css")])
def test_a_page_that_lost_one_of_its_files_loads_again(browser, links, page, file):
    tab = browser.open("about:blank", guarded=True)
    tab.route(f"**/{file}", lambda route: route.abort("connectionreset"))
    tab.goto(links[page])
    tab.unroute_all()
    with tab.expect_response(f"**/{file}"):
        tab.clock.fast_forward(SILENCE_MS)
    expect(tab.get_by_text("Threat").first).to_be_visible()


def test_only_the_gm_fetches_the_gms_scripts_and_loads_again_if_one_is_lost(browser, links):
    player = browser.open(links["join"])
    expect(button(player, "Ana", exact=False)).to_be_visible()
    fetched = player.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
    assert {name.split("/")[-2] for name in fetched if "/js/" in name} == {"common", "phone", "widgets"}

    tab = browser.open("about:blank")
    tab.route("**/gm/bench.js", lambda route: route.abort("connectionreset"), times=1)
    tab.goto(links["gm"])
    expect(button(tab, "Story")).to_be_visible()
    assert tab.evaluate("performance.getEntriesByType('navigation')[0].type") == "reload"


def test_an_open_page_can_become_the_gms_and_a_players_again(browser, served):
    page = served.phone(browser, "seat1")
    for login, tab in (("gm", "Story"), ("seat2", "Device"), ("gm", "Table")):
        served.call(lambda table, login=login: table.pairing.grant(table.access.devices[-1], login))
        button(page.get_by_role("navigation"), tab).click()
        expect(page.get_by_role("region", name=tab, exact=True)).to_be_visible()


def test_a_tap_that_was_lost_is_not_sent_again_into_another_game(phone, served, wifi):
    gm = phone("gm")
    wifi.to_table = wifi.to_phone = False
    button(gm, "Gain").click()
    served.call(lambda table: table.games.new("Next", "morlencir", ("Cy",)))
    stay_away(gm, wifi, SILENCE_MS)
    expect(gm.locator(".cut-off")).to_contain_text("“Gain” did not count")
    assert served.view.threat == 0
