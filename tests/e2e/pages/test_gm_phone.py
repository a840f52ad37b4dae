"""The GM's phone in a fight: what is in view without scrolling, and what stays where it was."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, TV, assert_accessible, button, open_tab, shown_pool
from tests.support.waiting import wait_until

CREW = ["Ana", "Ben", "Chloé", "Dev", "Emeka", "Femi", "Gus", "Hana", "Ines", "Jo", "Kofi", "Lena"]
SHEET = "sheet control=10 fitness=9 security=3"


@pytest.mark.parametrize("count", [5, 12])
def test_every_player_is_in_view_through_a_fight(browser, serve, count):
    served = serve("sta", CREW[:count])
    served.play(*(f"as {name} {SHEET}" for name in CREW[:count]), "conflict start", "npc add Kor")
    served.play('trait "Thick smoke"', "as Ben roll 20 3 control+security difficulty=1", "call 2")
    served.play("as Ana arm control+security")
    gm = served.phone(browser, "gm")
    expect(gm.get_by_role("region", name="Ana's throw")).to_be_attached()
    for name in CREW[:count]:
        expect(button(gm, f"Play for {name}", exact=False)).to_be_in_viewport(ratio=0.99)
    for control in (gm.get_by_text("Tap a name to play for them"), button(gm, "Call Difficulty 3")):
        expect(control).to_be_in_viewport(ratio=0.99)
    assert_accessible(gm)


def test_the_call_stays_in_one_place(browser, serve):
    served = serve("sta")
    gm = served.phone(browser, "gm")
    place = button(gm, "Call Difficulty 2").bounding_box()
    for command in (f"as Ana {SHEET}", "conflict start", "call 1"):
        served.play(command)
        expect(gm.locator(f'[data-seq="{served.view.seq}"]')).to_be_visible()
        assert button(gm, "Call Difficulty 2").bounding_box() == place


def test_a_new_story_is_kept_apart_from_setting_threat(browser, serve):
    served = serve("sta")
    gm = served.phone(browser, "gm")
    open_tab(gm, "Story")
    starts = gm.locator("button", has_text="New mission")
    expect(button(gm, "Set Threat")).to_be_visible()
    expect(starts).to_have_count(0)
    gm.get_by_text("Start afresh").click()
    assert starts.first.bounding_box()["y"] > button(gm, "Remove a player", exact=False).bounding_box()["y"]
    button(gm, "New mission, with Threat", exact=False).click()
    gm.get_by_role("textbox", name="Threat").fill("7")
    gm.locator("dialog .main").click()
    expect(gm.locator(".count.threat")).to_have_text("Threat7")


def test_calls_stand_together_and_one_is_withdrawn(browser, serve):
    served = serve("sta", CREW[:3])
    gm, tv = served.phone(browser, "gm"), browser.open(served.link("screen"), TV)
    for label in ("Only Ana", "Call Difficulty 1", "Only Ben", "Call Difficulty 3"):
        button(gm, label).click()
    expect(gm.locator(".call-bar h2")).to_have_text("Difficulty 1, 3: 2 to roll")
    expect(tv.locator(".to-roll")).to_have_text(["AnaDifficulty 1", "BenDifficulty 3"])
    button(gm, "Only Ana", exact=False).click()
    button(gm, "Withdraw").click()
    expect(gm.locator(".call-bar h2")).to_have_text("Difficulty 3: 1 to roll")
    assert [seat.call for seat in served.view.seats] == [None, 3, None]


def test_a_bench_of_100_is_searched_and_one_is_renamed_and_brought_in(browser, serve):
    served = serve("sta")
    served.play("npc add Guard count=98 hidden", "npc add Élan hidden target=12", 'npc add "<b>Kor" hidden')
    gm = served.phone(browser, "gm")
    open_tab(gm, "Fight")
    button(gm, "Bench (100)").click()
    button(gm.get_by_role("region", name="<b>Kor"), "Bring in 3 copies").click()
    wait_until(lambda: [npc.name for npc in served.view.npcs] == ["<b>Kor 1", "<b>Kor 2", "<b>Kor 3"])

    gm.get_by_role("searchbox").fill(" elan")
    expect(gm.locator(".opener")).to_have_text(["ÉlanTarget 12"])
    gm.locator(".opener").click()
    button(gm, "Rename").click()
    gm.get_by_role("textbox", name="New name").fill("Elanor")
    gm.locator("dialog .main").click()
    button(gm.get_by_role("region", name="Elanor"), "Bring in").click()
    expect(gm.get_by_text("Nothing on the bench has that name.")).to_be_visible()
    button(gm, "In the scene").click()
    elanor = gm.get_by_role("region", name="Elanor")
    served.play("as Elanor sheet control=9 determination=0", "as Elanor track stress +2")
    expect(elanor.locator(".opener")).to_have_text("ElanorTarget 12Stress 2")
    elanor.locator(".opener").click()
    button(elanor, "Send to the bench").click()
    expect(button(gm, "Bench (100)")).to_be_visible()


def test_a_progress_track_and_a_trait_are_changed_from_their_cards(browser, serve):
    served = serve("sta")
    served.play("progress add Core 5", "trait Burn on=Ana", "trait Burn 2")
    gm, overlay = served.phone(browser, "gm"), browser.open(served.link("overlay"), TV)
    open_tab(gm, "Fight")
    for label in ("Advance", "Advance", "Advance", "Set back"):
        button(gm, label).click()
    expect(overlay.get_by_role("progressbar", name="Core")).to_have_attribute("aria-valuenow", "2")
    button(gm, "Core").click()
    button(gm, "Hide").click()
    expect(overlay.get_by_role("progressbar")).to_have_count(0)
    button(gm, "Remove Burn").click()
    expect(gm.locator(".trait-list li")).to_have_text(["Burn2"])
    button(gm, "Bench (1)").click()
    for label in ("Core", "Remove"):
        button(gm, label).click()
    gm.locator("dialog .main").click()
    expect(button(gm, "Bench")).to_be_visible()


def test_a_laptop_shows_an_npcs_roll_and_hit_once_and_keeps_the_pools_in_view(browser, serve):
    served = serve("sta")
    served.play("npc add Kor", "as Kor sheet target=11", "conflict start")
    gm = served.phone(browser, "gm", LAPTOP)
    open_tab(gm, "Fight")
    button(gm, "Roll").click()
    expect(button(gm, "Ready to throw")).to_have_count(1)
    expect(shown_pool(gm, "Threat")).to_be_in_viewport(ratio=0.99)
    served.play("as Kor damage 2,5")
    expect(button(gm.locator(".fight-tab"), "Hit Ana")).to_be_visible()
    expect(button(gm, "Hit Ana")).to_have_count(1)
    button(gm, "Bench").click()
    expect(button(gm.locator(".play-tab"), "Hit Ana")).to_be_visible()
