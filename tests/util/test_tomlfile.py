from collections.abc import Mapping
from typing import Annotated, Literal

import pytest
from msgspec import Meta

from tabletally.util.errors import UserError
from tabletally.util.tomlfile import Section, convert, merge, read_toml

pytestmark = pytest.mark.quick


class Lamp(Section, frozen=True):
    colour: Literal["red", "sea-green"]
    watts: Annotated[int, Meta(ge=1)] = 5


class Room(Section, frozen=True):
    door_name: str = ""
    password: str = ""
    lamps: Mapping[str, Lamp] = {}
    spares: tuple[Lamp, ...] = ()


TEXT = '# Café\ndoor_name = "Entrée"\n\n[lamps.desk]\ncolour = "sea-green"\nwatts = 9\n'
ROOM = Room("Entrée", lamps={"desk": Lamp("sea-green", 9)})


@pytest.fixture
def read(tmp_path):
    def read(content):
        (file := tmp_path / "room.toml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return convert(read_toml(file, Room), Room, source=str(file))

    return read


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip(),
        'Door-Name = " Entrée "\n[LAMPS.Desk]\nColour = "Sea_Green "\nwatts = "9"',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved_or_typed(read, content):
    assert read(content) == ROOM


def test_a_password_and_a_unicode_separator_are_kept_as_written(read):
    assert read('password = " a\u2028b "').password == " a\u2028b "


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dor_name = 1", "dor_name: unknown key 'dor_name'. Did you mean door_name?"),
        ("lamps.desk.colour = 'rad'", "lamps.desk.colour: unknown value 'rad'. Did you mean red?"),
        (
            "lamps.a.colour = 'red'\nlamps.b = {colour = 'red', watts = 0}",
            "lamps.b.watts: Expected a whole number >= 1",
        ),
        (
            "spares = [{colour = 'red'}, {colour = 'red', watts = 'x'}]",
            "spares[2].watts: Expected a whole number",
        ),
        ("[lamps.desk]", "lamps.desk: it needs a colour"),
        ("lamps = 3", "lamps: Expected a table, got a whole number"),
        ("door_name = 'a'\nDOOR-NAME = 'b'", "door_name is given twice"),
        ("\n\ndoor_name = “Hall”", "(at line 3, column 13). Text goes in straight quotes"),
        ("#\r\ndoor_name =\u00a0'a'", "(at line 2, column 12). A special space"),
        ("\u200bdoor_name = 'a'", "an invisible mark"),
        ("[lamps.my desk]", "A key has no spaces"),
        ("door name = 'a'", "a key with no spaces"),
        ("[lamps]\n[lamps]", "only once"),
        ("[spares]\n[spares]", "[[section]]"),
        ("colour = 'red'", "It may belong under [[spares]]."),
        ("spares = 'red, green'", "spares: Expected a list, got text. A list goes in square brackets"),
        ("```toml\ndoor_name = 'a'", "A line is key = value"),
        ("lamps.a = {\ncolour = 'red'\n}", "goes on one line"),
        ("lamps.a = {colour = 'red',}", "no comma after the last"),
        ("lamps.a = {colour = 'red' watts = 9}", "Put a comma between"),
        ("spares = ['a' 'b']", "Put a comma between"),
        ('door_name = "Hall\npassword = "a"', "A quote on that line is not closed"),
        ("door_name = 'O'Brien'", "an apostrophe goes in double quotes"),
        ('lamps.a.colour = """' + ("x" * 1900 + "\\\n") * 9 + '"""', f"unknown value '{'x' * 40}'."),
        (r'door_name = "C:\games"', "single quotes"),
        (r'door_name = "C:\Users"', "single quotes"),
        (TEXT.encode("utf-16"), "Save it again with the encoding UTF-8"),
        (TEXT.encode("cp1252"), "Save it again with the encoding UTF-8"),
        ("#\n" * 140_000, "larger than 256 KB"),
        ("a." * 2000 + "a = 1", "longer than 2000 characters"),
        ("a = " + "[\n" * 5000, "nested too deeply"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(read, content, message):
    with pytest.raises(UserError, match=r"room\.toml") as mistake:
        read(content)
    assert message in str(mistake.value)


def test_merging_goes_table_by_table_and_replaces_lists():
    base = {"a": {"b": 1, "c": [1, 2]}, "d": 1}
    assert merge(base, {"a": {"c": [3]}}) == {"a": {"b": 1, "c": [3]}, "d": 1}
    assert base["a"]["c"] == [1, 2]
