"""A recipe's file as TOML's tables, and values from those. Each mistake is named with its place."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.settings import unknown

LARGEST_RECIPE = 16 << 20
DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^".\n]*+"|'[^'.\n]*+')[ \t]*+){40}""")
"""TOML's reader takes time and memory by the square of a key's parts."""
Table = dict[str, Any]


def read_tables(path: Path) -> Table:
    return _parsed(_text_of(path))


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_RECIPE + 1)
        if len(data) > LARGEST_RECIPE:
            raise InputError(f"A recipe may have {LARGEST_RECIPE >> 20} MB. Use patterns, or split it.")
        return data.decode(json.detect_encoding(data))  # Notepad and PowerShell write marks and UTF-16.
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"Line {line} is not UTF-8. Save the recipe as UTF-8.") from error


def _parsed(text: str) -> Table:
    if DEEP_KEY.search(text):
        raise InputError("A key has too many parts. None needs more than four.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        is_escape = re.search(r"Unescaped|hex value|Escaped character", str(error))
        mend = " In a path, use / or single quotes." * bool(is_escape)
        place = re.search(r"at line (\d+)", str(error))
        # Quoted, which shows such unseen characters as the spaces that a web page leaves.
        line = text.split("\n")[int(place[1]) - 1].rstrip("\r") if place else ""
        raise InputError(f"It is not TOML: {error}{f' in {line[:80]!r}' if line else ''}.{mend}") from error


def as_key(name: str) -> str:
    """A key may be spelled as its flag is, or as its argument in Python."""
    return name.replace("-", "_")


def table_of(given: Any, known: Iterable[str]) -> Table:
    if not isinstance(given, dict):
        raise InputError(f"{given!r} should be a table of keys and values.")
    table, keys = {as_key(key): value for key, value in given.items()}, set(known)
    if len(table) < len(given):
        raise InputError("A key is given twice, with - and with _. Keep one.")
    for key in given:
        if as_key(key) not in keys:
            raise unknown("key", key, keys)
    return table


def text_in(table: Mapping[str, Any], key: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise InputError(f"`{key}` takes text in quotes, not {value!r}.")
    return value


def texts_in(table: Mapping[str, Any], key: str) -> list[str]:
    values = table.get(key, [])
    values = values if isinstance(values, list) else [values]
    if key in table and not (values and all(isinstance(each, str) and each for each in values)):
        raise InputError(f"`{key}` takes text in quotes, or a list of such, not {table[key]!r}.")
    return values


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where in the recipe an error is. Settings are keys here, and no flags."""
    try:
        yield
    except InputError as error:
        message = re.sub(r"(?<!\S)--([a-z][-a-z]*)", lambda match: f"`{as_key(match[1])}`", str(error))
        raise InputError(f"{place}: {message}") from error
    except (OSError, ValueError, RuntimeError) as error:  # Such as a path that is too long, or a loop of links.
        raise InputError(f"{place}: It holds a path or a value that cannot be used: {error!s:.300}.") from error
