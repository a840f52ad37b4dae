import socket
import stat

import pytest

from tabletally.devices.listening_ports import choose_port
from tabletally.table.events import Refresh
from tabletally.table.opening import open_table
from tabletally.util.errors import UserError
from tests.table.test_throws import momentum, play

pytestmark = pytest.mark.quick


@pytest.fixture
def asking(table):
    """Ana's undo needs the GM."""
    play(table, "seat1 gain 2", "seat1 spend 2", "gm spend")
    assert table.submit("seat1", "undo", device="test").error.code == "needs-gm"
    (request,) = table.requests.waiting("gm")
    assert "Ana spends 2" in request.text
    return request


def test_only_the_gm_can_allow_an_undo(table, asking):
    table.requests.answer(asking.id, True, "seat1")
    assert momentum(table) == [0, 0]
    table.requests.answer(asking.id, True, "gm")
    assert (momentum(table), table.view.threat, table.requests.waiting("gm")) == ([2, 0], 0, [])


def test_a_declined_undo_is_told_to_the_player(table, asking):
    heard = []
    table.watch(heard.append)
    table.requests.answer(asking.id, False, "gm")
    assert Refresh("seat1", "Undo declined") in heard and momentum(table) == [0, 0]


@pytest.mark.parametrize("since", ["seat1 gain", "gm seat Ana 2", "gm start"])
def test_an_undo_request_is_withdrawn_once_it_would_undo_something_else(table, asking, since):
    play(table, since)
    assert table.requests.waiting("gm") == []


def test_an_undo_is_stale_after_a_minute(make_table):
    now = [0.0]
    table = make_table(clock=lambda: now[0])
    play(table, "seat1 gain")
    now[0] = 59
    assert table.next_undo("seat1") == ("Ana gains 1 Momentum", False, 1)
    now[0] = 61
    play(table, "seat2 gain")
    assert (table.next_undo("seat1").stale, table.next_undo("seat2").stale) == (True, False)


def test_a_viewer_cannot_act_as_a_player_of_that_name(make_table):
    assert make_table(players=["Viewer"]).submit("viewer", "gain", device="test").error.code == "not-allowed"


def test_a_broken_watcher_does_not_hide_a_command_from_the_next(table):
    heard = []
    table.watch(lambda update: 1 / 0)
    table.watch(heard.append)
    assert play(table, "seat1 gain").ok and heard[0].summary == "Ana gains 1 Momentum"


def test_a_preview_saves_nothing(table):
    assert table.preview("seat1", "gain 2").state.seats[0].momentum == 2
    assert (momentum(table), table.events()) == ([0, 0], [])


def test_an_expected_command_counts_only_when_it_comes_and_as_the_device_that_gave_it(table):
    seq = table.view.seq
    for text in ("spend", "odds target=9 difficulty=1", "gain"):
        table.expect("seat1", text, device="pod")
    assert (table.view.seq, momentum(table)) == (seq, [0, 0])
    for device in ("page", "pod", "pod"):
        table.expect("seat1", "gain", device="pod")
        table.submit("seat1", "gain", device=device)
    assert [event.device for event in table.events(3)] == ["page", "pod", "pod"]
    assert momentum(table) == [3, 0]


def test_an_expected_command_is_not_reused_after_a_command_or_a_change_of_game(table):
    table.expect("seat1", "gain", device="test")
    play(table, "seat2 gain 2", "seat1 gain")
    assert momentum(table) == [1, 2]
    table.expect("seat1", "gain", device="test")
    table.games.new("Friday", "morlencir", ["Cy"])
    assert play(table, "seat1 gain").summary == "Cy gains 1 Momentum"
    assert momentum(table) == [1]


def test_a_guess_is_not_taken_for_an_expected_typed_face(table):
    play(table, "seat1 arm target=12 difficulty=1")
    table.land([3, 4])
    table.expect("@1", "face 1 5", device="camera")
    table.question_die(1, 1, 5, device="camera")
    assert table.view.throw.faces[0].source == "guessed"


def test_games_live_side_by_side_and_seq_keeps_rising(table):
    first, seqs = table.game, [play(table, "seat1 gain 3").state.seq]
    table.games.new("Friday", "sta", ["Cy"])
    seqs += [table.view.seq, play(table, "seat1 gain").state.seq]
    with pytest.raises(UserError, match="already a game called"):
        table.games.rename(first.id, " friday")
    with pytest.raises(UserError, match="being played"):
        table.games.archive(table.game.id)
    table.games.switch(first.id)
    assert (momentum(table), [event.command for event in table.events()]) == ([3, 0], ["gain 3"])
    seqs += [table.view.seq, play(table, "seat1 undo").state.seq]
    assert seqs == sorted(set(seqs)) and momentum(table) == [0, 0]


def test_a_page_cannot_name_a_file_as_its_ruleset(table, tmp_path):
    (file := tmp_path / "house.toml").write_text('extends = "sta"')
    with pytest.raises(UserError, match="no ruleset called"):
        table.games.new("Friday", str(file), None)


def test_a_phone_follows_its_player_and_never_inherits_another(table):
    phone, _ = table.access.admit("Ana's phone")
    table.pairing.grant(phone, "seat1")
    play(table, "gm seat Ana 3")
    assert table.pairing.login_of(phone) == "seat3"
    play(table, "gm leave Ana", "gm join Cy")
    assert table.pairing.login_of(phone) == "viewer"
    table.games.new("Friday", "sta", ["Di"])
    assert table.pairing.login_of(phone) == "viewer"


def test_removing_a_phone_changes_the_secrets_that_it_knew(table):
    access = table.access
    phone, token = access.admit("phone")
    known, others = (access.reveal(phone.id, "seat1"), access.join_key), access.password("seat2")
    access.remove(phone.id)
    assert access.device(token) is None and access.password("seat2") == others
    assert access.password("seat1") != known[0] and access.join_key != known[1]


def test_a_phone_that_loses_its_seat_loses_that_seats_password(table):
    phone, _ = table.access.admit("phone")
    table.pairing.grant(phone, "seat1")
    password = table.access.reveal(phone.id, "seat1")
    table.pairing.grant(phone, "seat1")
    assert table.access.password("seat1") == password
    table.pairing.grant(phone, "viewer")
    assert table.access.password("seat1") != password


def test_a_new_slot_archives_the_last_and_shuts_its_group_out(table):
    (_, phone), (tv, screen) = table.access.admit("phone"), table.access.admit("TV")
    table.access.keep(tv.id, True)
    table.pairing.grant(tv, "seat1")
    passwords = set(table.access.passwords.values())
    table.games.new_slot("dune", 3)
    assert [(game.ruleset, game.archived) for game in table.games.all()] == [
        ("morlencir", True),
        ("dune", False),
    ]
    assert (len(table.view.seats), table.view.threat) == (3, 6)
    assert (
        table.access.device(phone) is None and table.pairing.login_of(table.access.device(screen)) == "viewer"
    )
    assert not passwords & set(table.access.passwords.values())


def test_everything_stored_is_private_and_the_journal_holds_no_secret(tmp_path):
    with open_table(tmp_path / "data") as table:
        _, token = table.access.admit("phone")
        play(table, "seat1 gain")
        files = list(table.folder.iterdir())
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (table.folder, *files)} == {0}
        assert not any(token.encode() in file.read_bytes() for file in files)
        journal = b"".join(file.read_bytes() for file in files if "journal" in file.name)
        assert not any(password.encode() in journal for password in table.access.passwords.values())


def test_a_taken_default_port_gives_way_to_one_that_is_remembered(table):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = squatter.getsockname()[1]
        chosen = choose_port(table.access, "http", "127.0.0.1", None, taken)
        with pytest.raises(UserError, match=f"Port {taken} .* is taken.*--http-port"):
            choose_port(table.access, "http", "127.0.0.1", taken, 8020)
    assert chosen != taken
    assert choose_port(table.access, "http", "127.0.0.1", None, taken) == chosen
