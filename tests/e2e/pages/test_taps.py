"""A tap does what the person meant. The page's clock stands still here, except when a test moves it."""

import pytest
from playwright.sync_api import expect

from tests.e2e.pages.finger import A_LOOK_MS, Finger
from tests.support.browser import LAPTOP, button, shown_pool


@pytest.fixture
def finger(browser, served):
    return lambda login: Finger(served.phone(browser, login, guarded=True, reduced_motion="reduce"))


def test_fast_gains_and_spends_all_count_and_undo_twice_undoes_once(finger, served):
    ana = finger("seat1")
    pool = shown_pool(ana.page, "Momentum")
    ana.tap(button(ana.page, "Gain"))
    for total in range(1, 6):
        expect(pool).to_have_text(str(total))
        ana.again()
    ana.again(ana.page.locator(".key.spend"))
    ana.again()
    expect(pool).to_have_text("4")
    undo = ana.page.locator(".key.undo")
    expect(undo.locator("small")).to_have_text("Ana spends 1 Momentum")
    ana.tap(undo)
    expect(pool).to_have_text("5")
    ana.again()
    ana.finish()
    assert served.view.seats[0].momentum == 6


@pytest.mark.parametrize("label", ["New slot", "New game"])
def test_a_form_that_is_still_waiting_is_not_sent_again(finger, served, label):
    gm, held = finger("gm"), []
    gm.page.route("**/api/rules", lambda route: held.append(route))
    gm.open_tab("Table")
    gm.tap(button(gm.page, label))
    with gm.page.expect_request("**/api/rules"):
        gm.tap(gm.page.locator("dialog .main"))
    gm.tap()
    gm.page.keyboard.press("Enter")
    held[0].continue_()
    expect(gm.page.get_by_role("dialog")).to_be_hidden()
    gm.finish()
    assert (len(held), len(served.call(lambda table: table.games.all()))) == (1, 2)


def test_a_button_that_is_still_waiting_does_nothing_more(finger):
    gm, held = finger("gm"), []
    gm.page.route("**/api/backup", lambda route: held.append(route))
    gm.open_tab("Table")
    with gm.page.expect_request("**/api/backup"):
        gm.tap(button(gm.page, "Backup"))
    gm.tap()
    with gm.page.expect_download():
        held[0].continue_()
    assert len(held) == 1
    with gm.page.expect_request("**/api/backup"):
        gm.tap()
    gm.page.unroute_all(behavior="ignoreErrors")


def test_allow_twice_allows_one_request(browser, finger, served):
    gm = finger("gm")
    for number, wanted in enumerate(("Ana", "GM"), 1):
        button(served.phone(browser, "viewer"), f"Play as {wanted}").click()
        expect(button(gm.page, "Allow")).to_have_count(number)
    gm.tap(button(gm.page, "Allow").first)
    expect(button(gm.page, "Allow")).to_have_count(1)
    assert gm.is_over("Allow")
    gm.again()
    gm.finish()
    logins = served.call(lambda table: [table.pairing.login_of(each) for each in table.access.devices])
    assert logins == ["gm", "seat1", "viewer"]


@pytest.mark.parametrize(
    ("opener", "danger"), [("Overlay 1", "Remove this device"), ("New slot", "New slot")]
)
def test_a_second_tap_neither_sends_nor_closes_the_form_that_the_first_opened(
    browser, finger, served, opener, danger
):
    gm, _ = finger("gm"), browser.open(served.link("overlay"))
    gm.open_tab("Table")
    gm.tap(button(gm.page, opener, exact=False).last)
    dialog = gm.page.get_by_role("dialog")
    gm.again(button(dialog, danger))
    gm.again(gm.page.locator("header"))
    gm.tap(button(dialog, "Close"))
    gm.finish()
    assert served.call(lambda table: (len(table.access.devices), len(table.games.all()))) == (2, 1)


def test_a_forms_button_twice_spares_the_key_beneath(finger, served):
    served.play("as Ana gain 3", "as Ana arm target=9 difficulty=1")
    ana = finger("seat1")
    ana.tap(button(ana.page, "Add an assistant"))
    ana.tap(ana.page.locator("dialog .main"))
    expect(ana.page.locator(".face")).to_have_count(3)
    ana.again(ana.page.locator(".key.spend"))
    ana.finish()
    assert served.view.seats[0].momentum == 4


def test_a_spend_tapped_twice_is_bought_once_and_again_after_a_look(finger, served):
    served.play("as Ana gain 9")
    ana = finger("seat1")
    ana.open_tab("Buy")
    pool = ana.page.locator(".count.momentum")
    ana.tap(button(ana.page, "Trait", exact=False).first)
    expect(pool).to_have_text("Momentum7")
    ana.again()
    ana.tap()
    ana.finish()
    assert served.view.seats[0].momentum == 9 - 2 - 2 + 1


def test_a_switch_tapped_twice_stays_switched(finger, served):
    gm = finger("gm")
    gm.open_tab("Table")
    lock = gm.page.get_by_role("switch", name="Lock to new devices")
    gm.tap(gm.page.get_by_text("Lock to new devices"))
    expect(gm.page.locator("img.code")).to_have_count(0)
    gm.again(lock)
    gm.finish()
    assert served.call(lambda table: table.access.locked)


def test_a_control_that_another_player_pushed_under_the_finger_is_not_tapped(finger, served):
    gm = finger("gm")
    gm.aim(button(gm.page, "Play for Ben", exact=False))
    gm.page.clock.run_for(A_LOOK_MS)
    served.play("seat Ana 2")
    expect(gm.page.locator(".seat").last).to_contain_text("Ana")
    assert gm.is_over("Ana")
    gm.again()
    gm.finish()
    assert served.view.threat == 1


def test_the_keyboard_is_never_held_up(browser, served):
    gm = served.phone(browser, "gm", LAPTOP, guarded=True)
    for _ in range(2):
        button(gm, "Gain").press("Enter")
    expect(shown_pool(gm, "Threat")).to_have_text("2")


def test_fast_taps_on_a_trait_all_count_and_never_remove_it(finger, served):
    served.play("trait Smoke")
    gm = finger("gm")
    gm.open_tab("Fight")
    potency = gm.page.locator(".trait-list .level")
    gm.tap(button(gm.page, "Strengthen Smoke"))
    expect(potency).to_have_text("2")
    gm.again()
    expect(potency).to_have_text("3")
    before_any_reply = "(key, count) => { while (count--) key.click() }"
    button(gm.page, "Strengthen Smoke").evaluate(before_any_reply, 2)
    expect(potency).to_have_text("5")
    button(gm.page, "Weaken Smoke").evaluate(before_any_reply, 6)
    gm.finish()
    assert [(trait.name, trait.potency) for trait in served.view.traits] == [("Smoke", 1)]
