"""Reads the TOML files that people edit into typed settings, and says exactly what is wrong with them."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from tabletally.util.errors import UserError, suggest

MAX_FILE_BYTES = 256 * 1024
MAX_LINE_CHARACTERS = 2000
MAX_STEM_CHARACTERS = 40
MAX_KEY_DOTS = 8  # tomllib takes quadratic time and memory over a dotted key

T = TypeVar("T")

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_DEEP_KEY = rf"[\s\[]*+(?:{_KEY_PART}\s*+\.\s*+){{{MAX_KEY_DOTS + 1}}}"

# By how tomllib's message begins. The line itself is not repeated, since it may hold a password.
_BACKSLASH_ADVICE = "Write a path or a pattern with backslashes in single quotes."
_QUOTES_ADVICE = "Text with an apostrophe goes in double quotes, and text with double quotes in single ones."
_SYNTAX_ADVICE = {
    "Invalid statement": "A line is key = value, a [section], or a comment after #. Save it as plain text.",
    "Invalid initial character": "All between { and } goes on one line, with no comma after the last value.",
    "Unclosed array": "Put a comma between the values, and end the list with ].",
    "Unclosed inline table": "Put a comma between the values, and end with }. No number begins with 0.",
    "Illegal character '\\n'": "A quote on that line is not closed.",
    "Expected newline": f"A line has one value. {_QUOTES_ADVICE}",
    "Invalid value": 'Text goes in straight quotes, as in "dune". true and false are in lower case.',
    "Expected ']'": "A key has no spaces: join its words with -.",
    "Expected '='": "A line is a key with no spaces, then =, then its value.",
    "Cannot ": "Each key and each [section] can be given only once. Each of a list begins with [[section]].",
    "Unescaped": _BACKSLASH_ADVICE,
    "Invalid hex": _BACKSLASH_ADVICE,
}


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table. A `ValueError` from `__post_init__` becomes the user's message."""


class _UnknownKey(ValueError):
    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


def read_toml(file: Path, schema: type | None = None, *, newest_format: int | None = None) -> dict[str, Any]:
    """The file's tables. With a schema, its keys are checked and spelled as the schema spells them."""
    try:
        tables = tomllib.loads(text := _bounded_text(file))
        if newest_format and isinstance(written := tables.get("format"), int) and written > newest_format:
            raise ValueError(f"format {written} needs a newer tabletally; this one reads {newest_format}")
        return tables if schema is None else dict(_tidy(tables, inspect.type_info(schema), ""))
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except RecursionError:
        raise UserError(f"{file}: it is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file}: {error}. {_advice(str(error), text)}".rstrip()) from None
    except _UnknownKey as error:
        home = next(_homes(error.key, inspect.type_info(schema), ""), None)
        raise UserError(f"{file}: {error}{f' It may belong {home}.' if home else ''}") from None
    except ValueError as error:
        raise UserError(f"{file}: {error}") from None


@contextmanager
def uploaded(name: str, content: bytes, fallback: str) -> Iterator[Path]:
    """A file from a page, to read as any other. Its mistakes are told under its own name."""
    from tempfile import TemporaryDirectory

    stem = re.sub(r"[^\w .-]", "", PurePath(name).stem)[:MAX_STEM_CHARACTERS].strip(" .") or fallback
    with TemporaryDirectory(prefix="tabletally-") as folder:
        (file := Path(folder, f"{stem}.toml")).write_bytes(content)
        try:
            yield file
        except UserError as error:
            raise UserError(str(error).replace(str(file), file.name)) from None


def convert(tables: dict[str, Any], schema: type[T], *, source: str) -> T:
    try:
        return msgspec.convert(tables, schema, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        key = _named_place(place.rstrip("`"), tables, schema, cause)
        raise UserError(f"{source}: {key + ': ' if key else ''}{_plain(cause)}") from None


def merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge(merged[key], value) if both_tables else value
    return merged


def _bounded_text(file: Path) -> str:
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1024} KB")
    lines = re.split(r"\r\n?|\n", content.decode("utf-8-sig"))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise ValueError(f"line {number} is longer than {MAX_LINE_CHARACTERS} characters")
        if line.count(".") > MAX_KEY_DOTS and re.match(_DEEP_KEY, line):
            raise ValueError(f"line {number} has a key with more than {MAX_KEY_DOTS} dots")
    return "\n".join(lines)


def _advice(error: str, text: str) -> str:
    if place := re.search(r"line (\d+), column (\d+)", error):
        letter = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not letter.isascii() and not letter.isprintable():
            return (
                "A special space or an invisible mark stands there, as in copied text. Type the line again."
            )
    return "".join(advice for start, advice in _SYNTAX_ADVICE.items() if error.startswith(start))


def _tidy(value: Any, kind: inspect.Type, place: str) -> Any:
    """Forgive letter case and stray spaces in keys and fixed words; name any that are unknown."""
    match kind, value:
        case inspect.Metadata(), _:
            return _tidy(value, kind.type, place)
        case inspect.UnionType(types=(inspect.IntType(), *_)), str() if value.strip().isdecimal():
            return int(value)  # a quoted number, where a word could stand too
        case inspect.UnionType(), _:
            for option in kind.types:
                value = _tidy(value, option, place)
        case inspect.StructType(), dict():
            fields = {field.encode_name: field.type for field in kind.fields}
            return _tidy_table(value, place, fields, None)
        case inspect.DictType(), dict():
            words = kind.key_type.values if isinstance(kind.key_type, inspect.LiteralType) else ()
            return _tidy_table(value, place, {str(word): kind.value_type for word in words}, kind.value_type)
        case inspect.CollectionType(), list():
            return [_tidy(item, kind.item_type, f"{place}[{n}]") for n, item in enumerate(value, 1)]
        case inspect.LiteralType(), str() if isinstance(kind.values[0], str):
            names = [str(word) for word in kind.values]
            if (value := _spelled(value, names)) not in names:
                raise ValueError(f"{place}: unknown value {value[:40]!r}. {suggest(_fold(value), names)}")
        case inspect.StrType(), str() if "\0" in value:
            raise ValueError(f"{place}: it has a null character")
        case inspect.StrType(), str() if not place.endswith("password"):
            return value.strip()
    return value


def _tidy_table(
    table: dict[str, Any], place: str, fields: dict[str, inspect.Type], other: inspect.Type | None
) -> dict[str, Any]:
    tidied: dict[str, Any] = {}
    prefix = f"{place}." if place else ""
    for written, value in table.items():
        key = _spelled(written, fields) if fields else written.strip().lower()
        if fields and key not in fields:
            raise _UnknownKey(
                f"{prefix}{key}: unknown key {key!r}. {suggest(_fold(key), fields)}", _fold(key)
            )
        if key in tidied:
            raise ValueError(f"{prefix}{key} is given twice, in different spellings")
        tidied[key] = _tidy(value, fields.get(key) or other or inspect.AnyType(), prefix + key)
    return tidied


def _spelled(written: str, names: Iterable[str]) -> str:
    """As `names` spell it, or else as it was written."""
    return next((name for name in names if _fold(name) == _fold(written)), written)


def _fold(word: str) -> str:
    return word.strip().lower().replace("-", "_")


def _homes(key: str, kind: inspect.Type, section: str, header: str = "[{}]") -> Iterator[str]:
    """Where a key of that name can stand. One added at the end of a file falls into its last section."""
    if isinstance(kind, inspect.UnionType):
        for option in kind.types:
            yield from _homes(key, option, section)
    elif isinstance(kind, inspect.CollectionType):
        yield from _homes(key, kind.item_type, section, "[[{}]]")
    elif isinstance(kind, inspect.StructType):
        if any(field.encode_name == key for field in kind.fields):
            yield f"under {header.format(section)}" if section else "at the top, above every [section]"
        for field in kind.fields:
            yield from _homes(key, field.type, f"{section}.{field.encode_name}".lstrip("."))


def _named_place(place: str, tables: dict[str, Any], schema: type, cause: str) -> str:
    """msgspec writes a table's key as `[...]`; find the key by converting that table's entries alone."""
    path, elided, rest = place.lstrip(".").partition("[...]")
    if elided and "[" not in path:
        table, kind = tables, schema
        for key in path.split("."):
            table, kind = table[key], next(f.type for f in msgspec.structs.fields(kind) if f.name == key)
        for key, entry in table.items():
            try:
                msgspec.convert({key: entry}, kind, strict=False)
            except msgspec.ValidationError as error:
                if str(error).startswith(cause):
                    path, elided = f"{path}.{key}", ""
                    break
    return re.sub(r"\[(\d+)]", lambda index: f"[{int(index[1]) + 1}]", path + elided + rest)


_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def _plain(cause: str) -> str:
    def words(types: re.Match[str]) -> str:
        return " or ".join(_TYPE_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null")

    if missing := re.fullmatch(r"Object missing required field `(\w+)`", cause):
        return f"it needs a {missing[1]}"
    if cause.startswith("Expected `array"):
        cause += ". A list goes in square brackets, with commas between its values."
    return re.sub(r"`([^`]+)`", words, cause) if cause.startswith("Expected") else cause
