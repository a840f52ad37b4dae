import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from tabletally.config import Config
from tabletally.config.mqtt import MqttConfig
from tabletally.hall import tables as hall_module
from tabletally.hall.server import serve_hall
from tabletally.hall.tables import Hall, HallTable
from tabletally.mqtt.broker import configured_broker
from tabletally.mqtt.service import serve_mqtt
from tabletally.util.background import in_background
from tabletally.util.errors import UserError
from tests.support.waiting import until

SEAT = {"seat": 1, "name": "<b>Ana</b>", "momentum": 2, "bonus": 0, "overflow": 0, "tracks": {}}
STATE = {"seq": 1, "ruleset": "dune", "scene": 1, "shared": True, "threat": 4, "seats": [SEAT]}


@asynccontextmanager
async def watch_hall(config):
    async with in_background((hall := Hall()).follow(configured_broker(config))):
        yield hall


def pose(app, table_id, state=None, status="online"):
    payload = state if isinstance(state, bytes) else json.dumps(STATE | (state or {}))
    app.client.publish(f"tabletally/{table_id}/status", status, retain=True)
    app.client.publish(f"tabletally/{table_id}/state", payload, retain=True)


async def test_it_follows_a_real_table_until_it_goes_offline(serve, other_broker):
    broker = other_broker()
    served = serve(broker=broker.url).connected()
    async with watch_hall(MqttConfig(broker=broker.url)) as hall:
        served.press("gm", "gain 3")
        await until(lambda: (state := hall.tables.get("table", HallTable()).state) and state.threat == 3)
        assert hall.tables["table"].online
        served.press("gm", "conflict start")
        await until(lambda: hall.tables["table"].state.conflict)
        hall.changed.clear()
        served.close()
        await until(lambda: not hall.tables["table"].online)
        assert [seat.name for seat in hall.tables["table"].state.seats] == ["Ana", "Ben"]
    assert (hall.changed.is_set(), list(hall.tables), hall.problem) == (True, ["table"], None)


async def test_it_has_a_tables_faults_its_own_words_and_how_long_it_has_run(serve, other_broker, tmp_path):
    (house := tmp_path / "house.toml").write_text('extends = "2d20"\nthreat.name = "Mischief"')
    broker = other_broker()
    served = serve(broker=broker.url, ruleset=str(house)).connected()
    served.press("gm", "start")
    async with watch_hall(MqttConfig(broker=broker.url)) as hall:
        await until(lambda: hall.tables.get("table", HallTable()).health)
        table = hall.tables["table"]
        assert (table.rules.words.threat, table.health.faults) == ("Mischief", ())
        assert table.health.story_began == served.call(served.table.events)[0].time <= table.health.time
        for number in range(12):
            served.call(served.table.health.report, f"pod {number}", f"Pod {number} " * 100)
        await until(lambda: hall.tables["table"].health.more_faults == 2)
        assert [len(fault) for fault in hall.tables["table"].health.faults] == [300] * 10


async def test_forty_tables_share_one_broker(make_table, other_broker):
    mqtt = MqttConfig(broker=other_broker().url)
    async with AsyncExitStack() as stack:
        hall = await stack.enter_async_context(watch_hall(mqtt))
        tables = [make_table() for _ in range(40)]
        for number, table in enumerate(tables):
            await stack.enter_async_context(
                serve_mqtt(table, Config(f"t{number}", mqtt=mqtt), table.folder, "")
            )
            table.submit("gm", f"set threat {number}", device="pod")

        def shown():
            return {name: t.state.threat for name, t in hall.tables.copy().items() if t.online and t.state}

        await until(lambda: shown() == {f"t{number}": number for number in range(40)})
        assert [table.health.problems for table in tables] == [{}] * 40


async def test_what_is_not_a_state_is_not_shown_and_disturbs_no_other_table(other_broker):
    broker = other_broker()
    app = broker.app(listen="nothing")
    bad = [
        b"\xff",
        b"[]",
        b'{"later":' + b"[" * 50_000,
        b" " * 5_000_000 + json.dumps(STATE).encode(),
        {"threat": "<img>"},
        {"threat": 10**30},
        {"seats": [SEAT] * 13},
        {"seats": [SEAT | {"name": "x" * 1000}]},
        {"seats": [SEAT | {"tracks": {str(n): n for n in range(100)}}]},
    ]
    for number, state in enumerate(bad):
        pose(app, f"bad{number}", state)
    pose(app, "<script>")
    pose(app, "x" * 41)
    app.sync()
    async with watch_hall(MqttConfig(broker=broker.url)) as hall:
        await until(lambda: hall.tables)
        pose(app, "good", {"later": "a newer table's field"})
        await until(lambda: hall.tables.get("good", HallTable()).state)
        assert hall.tables.pop("good").state.seats[0].name == "<b>Ana</b>"
        assert hall.tables == {f"bad{number}": HallTable(online=True) for number in range(len(bad))}
        assert hall.problem is None


async def test_a_full_hall_makes_room_only_by_forgetting_offline_tables(other_broker, monkeypatch):
    monkeypatch.setattr(hall_module, "MAX_TABLES", 2)
    broker = other_broker()
    app = broker.app(listen="nothing")
    pose(app, "a")
    pose(app, "b", status="offline")
    async with watch_hall(MqttConfig(broker=broker.url)) as hall:
        await until(lambda: len(hall.tables) == 2)
        pose(app, "c")
        pose(app, "d")
        pose(app, "a", b"", status="")
        await until(lambda: "a" not in hall.tables)
        assert list(hall.tables) == ["c"]


async def test_without_its_broker_it_says_so_and_claims_no_table_is_online(other_broker):
    broker = other_broker()
    app = broker.app(listen="nothing")
    pose(app, "a")
    async with watch_hall(MqttConfig(broker=broker.url)) as hall:
        await until(lambda: hall.tables.get("a", HallTable()).state)
        broker.kill()
        await until(lambda: "unreachable" in (hall.problem or ""))
        assert not hall.tables["a"].online
        broker.start()
        await until(lambda: hall.problem is None and app.connected)
        pose(app, "a")
        await until(lambda: hall.tables["a"].online)


async def test_a_hall_needs_a_broker():
    with pytest.raises(UserError, match="--broker"):
        async with serve_hall(MqttConfig(), "127.0.0.1", 0, "key"):
            pass


async def test_on_every_network_it_answers_at_the_ipv4_address_that_it_prints(other_broker, monkeypatch):
    loop, asked = asyncio.get_running_loop(), []
    create_server = loop.create_server

    def on_loopback(protocol, hosts, port):
        asked.extend(hosts)
        return create_server(protocol, "127.0.0.1", port)

    monkeypatch.setattr(loop, "create_server", on_loopback)
    async with serve_hall(MqttConfig(broker=other_broker().url), "::", 0, "key"):
        assert asked == ["::", "0.0.0.0"]
