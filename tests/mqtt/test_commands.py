import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import MQTTv5
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from tabletally.engine.refusal import Refusal
from tabletally.mqtt import inbox
from tests.support.waiting import wait_until


def momentum(served):
    return [seat.momentum for seat in served.table.view.seats]


def test_text_and_json_are_both_commands(served):
    app = served.app("seat1")
    app.send("  GAIN 3\n")
    app.send('\ufeff {"do": "spend"}')
    app.send("spend 9", id="ü/#")
    gained, spent, refused = app.replies(3)
    assert gained["ok"] and "id" not in gained
    assert spent["state"]["threat"] == 1
    assert (refused["ok"], refused["id"], refused["error"]["code"]) == (False, "ü/#", "not-enough")


def test_an_id_counts_once_even_after_a_restart(serve):
    served = serve()
    app = served.app("seat1")
    assert "duplicate" not in app.ask("gain 2", id="a")
    assert app.ask("gain 2", id="a")["duplicate"]
    assert app.ask("gain 3", id="a")["error"]["code"] == "id-reused"
    assert "duplicate" not in served.app("seat2").ask("gain 2", id="a")
    served.close()
    served = serve()
    assert served.app("seat1").ask("gain 2", id="a")["duplicate"]
    assert momentum(served) == [2, 2]


def test_bad_payloads_get_a_clear_reply_and_change_nothing(served):
    app, before = served.app("seat1"), served.table.view
    cases = [
        (b"\xff\xfegain", "syntax", None),
        (b"", "syntax", None),
        (b'{"id": "a", "do": "gain"', "syntax", None),
        (b'{"id": "b"}', "syntax", "b"),
        (b'{"id": "c", "do": ["gain"]}', "syntax", "c"),
        (b'{"id": 7, "do": "gain"}', "syntax", None),
        (b'{"id": "d", "do": "gain", "login": "gm"}', "syntax", "d"),
        (b'{"id": "\\ud800", "do": "gain"}', "syntax", None),
        (b'{"x":' + b"[" * 50_000, "syntax", None),
        (json.dumps({"id": "x" * 257, "do": "gain"}), "syntax", None),
        (b"gain" + b" " * 1021, "too-long", None),
        (json.dumps({"id": "e", "do": "gain " + "1" * 100_000}), "too-long", "e"),
    ]
    for payload, _, _ in cases:
        app.publish("cmd/seat1", payload)
    replies = app.replies(len(cases))
    assert [(reply["error"]["code"], reply.get("id")) for reply in replies] == [case[1:] for case in cases]
    assert all(10 < len(reply["error"]["message"]) < 300 for reply in replies)
    assert served.table.view == before


def test_a_packet_past_the_limit_costs_only_its_sender(served):
    sender, other = served.app("seat1"), served.app("seat2")
    sender.send("gain" + " " * 200_000, qos=0)
    sender.wait_until(lambda: sender.drops)
    assert other.ask("gain")["ok"]
    assert (momentum(served), other.drops) == ([0, 1], 0)


def test_properties_that_paho_cannot_read_do_not_throw_the_table_off(served):
    app = served.app("seat1", protocol=MQTTv5)
    odd = Properties(PacketTypes.PUBLISH)
    odd.UserProperty = ("note", "\ufeff")
    app.send("gain 5", properties=odd)
    assert app.ask("gain")["state"]["seats"][0]["momentum"] == 6
    assert (app.heard("status"), app.drops) == (["online"], 0)


@pytest.mark.parametrize("size", [0, 120, 121, 20_000])  # their length takes one, two or three bytes
def test_a_command_is_read_after_properties_of_any_length(served, size):
    app, noted = served.app("seat1", protocol=MQTTv5), Properties(PacketTypes.PUBLISH)
    noted.UserProperty = ("id", "x" * size)
    app.send("gain 2", properties=noted)
    assert app.ask("gain")["state"]["seats"][0]["momentum"] == 3


@given(st.binary() | st.text('{}[]":, \\udoi0').map(lambda text: b"{" + text.encode()))
def test_any_bytes_are_a_command_or_a_refusal(payload):
    try:
        assert isinstance(inbox.read_command(payload).do, str)
    except Refusal as refusal:
        assert refusal.code == "syntax"


def test_a_thousand_commands_from_four_clients_count_once_each(serve):
    served = serve(players=["Ana", "Ben", "Cy", "Di"])
    apps = [served.app(f"seat{seat}") for seat in (1, 2, 3, 4)]
    for number in range(250):
        for app in apps:
            app.send("gain", id=str(number))
    for app in apps:
        assert [(reply["ok"], reply["id"]) for reply in app.replies(250)] == [
            (True, str(n)) for n in range(250)
        ]
    assert momentum(served) == [250] * 4
    seqs = [event["seq"] for event in apps[0].collect("event", 1000)]
    assert seqs == list(range(seqs[0], seqs[0] + 1000))


def test_a_burst_of_thousands_is_kept_whole_and_delays_nobody_else(served):
    script, player = (served.app(login, listen="tabletally/+/reply/#") for login in ("seat1", "seat2"))
    with served.standing_still():
        for _ in range(3000):
            script.send("gain", qos=0)
        script.sync()
        player.send("gain")
        player.sync()
    (reply,) = player.replies(1)
    assert reply["state"]["seats"][0]["momentum"] < 50
    wait_until(lambda: momentum(served) == [3000, 1])
    assert all(reply["ok"] for reply in script.replies(3000))


def test_past_its_queue_a_flood_is_told_that_the_table_is_busy(serve, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_WAITING", 20)
    served = serve()
    flooder = served.app("seat1")
    with served.standing_still():
        for number in range(300):
            flooder.send("gain", id=str(number), qos=0)
        flooder.sync()
    replies = flooder.replies(300)
    assert sorted(int(reply["id"]) for reply in replies) == list(range(300))
    assert {reply["error"]["code"] for reply in replies if not reply["ok"]} == {"busy"}
    assert momentum(served)[0] == sum(reply["ok"] for reply in replies) >= 20
    assert flooder.ask("gain")["ok"]


def test_a_flood_of_large_payloads_is_bounded_by_their_size(serve, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_WAITING_BYTES", 3000)
    served = serve()
    flooder = served.app("seat1")
    with served.standing_still():
        for _ in range(10):
            flooder.send("gain".ljust(1000), qos=0)
        flooder.sync()
    assert "busy" in {reply["error"]["code"] for reply in flooder.replies(10) if not reply["ok"]}
    assert flooder.ask("gain".ljust(1000))["ok"]
