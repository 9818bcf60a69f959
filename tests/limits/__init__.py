"""Input past a stated limit. Each `of_*.py` here holds cases, which tests/test_limits.py runs under caps.

    @refused("the limit is 16384")
    def wide_image():
        write_image(Path("wide.png"), np.zeros((1, 20_000, 1), np.uint8))
        return "cone-step", "wide.png"

A case starts in an empty folder and an empty Blender file, and gives the command's words, without --out or --name.
"""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from build import save


class Case(NamedTuple):
    build: Callable
    texts: tuple[str, ...]
    """The message must hold them all."""


_CASES = {}


def refused(*texts, name=""):
    """Declare a case. One that is made in a loop needs a `name`."""

    def declare(build):
        key = f"{build.__module__.rpartition('.of_')[2]}.{name or build.__name__}"
        assert texts and key not in _CASES, key
        _CASES[key] = Case(build, texts)
        return build

    return declare


def saved():
    return save(Path("source.blend").absolute())  # Blender 4.5 would look for a relative path under $PWD.


def all_cases():
    for path in sorted(Path(__file__).parent.glob("of_*.py")):
        importlib.import_module(f"{__name__}.{path.stem}")
    return _CASES
