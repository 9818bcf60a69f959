"""A binary FBX as a tree of elements, read and written by the modules of Blender's own exporter."""

import importlib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array

SCALARS = {
    "B": "bool",
    "C": "char",
    "Z": "int8",
    "Y": "int16",
    "I": "int32",
    "L": "int64",
    "F": "float32",
    "D": "float64",
}
ARRAYS = {"i": "int32", "l": "int64", "f": "float32", "d": "float64", "b": "bool", "c": "byte"}
ADDERS = {"R": "bytes", "S": "string", **SCALARS, **{code: f"{kind}_array" for code, kind in ARRAYS.items()}}
NAME_END = b"\x00\x01"


class Element(NamedTuple):
    """As the parser gives them."""

    id: bytes
    props: list[Any]
    props_type: bytes
    elems: list["Element"]


def element(name: bytes, codes: bytes = b"", *values: Any, holds: list[Element] | None = None) -> Element:
    """`codes` has a key of ADDERS for each value."""
    return Element(name, list(values), codes, holds or [])


def read_tree(path: Path) -> tuple[Element, int]:
    """The root, and the format's version."""
    return importlib.import_module("io_scene_fbx.parse_fbx").parse(str(path))


def write_tree(path: Path, root: Element, version: int) -> None:
    encode = importlib.import_module("io_scene_fbx.encode_bin")
    adders = {ord(code): getattr(encode.FBXElem, f"add_{kind}", None) for code, kind in ADDERS.items()}

    def encoded(given: Element) -> Any:
        made = encode.FBXElem(given.id)
        for value, code in zip(given.props, given.props_type, strict=True):
            add: Any = adders[code]
            add(made, value)
        made.elems = [encoded(each) for each in given.elems]
        return made

    with encode.FBXElem.enable_multithreading_cm():
        whole = encoded(root)
    encode.write(str(path), whole, version)


@contextmanager
def uncompressed() -> Iterator[None]:
    """For a file of Blender's exporter that is only read back. Deflating it would take a fifth of the time."""
    encode: Any = importlib.import_module("io_scene_fbx.encode_bin")
    own, encode.zlib = encode.zlib, SimpleNamespace(compress=lambda data, _level: zlib.compress(data, 0))
    try:
        yield
    finally:
        encode.zlib = own


def child(parent: Element, name: bytes) -> Element:
    return next(each for each in parent.elems if each.id == name)


def array_of(parent: Element, name: bytes) -> Array:
    return np.array(child(parent, name).props[0])


def name_of(item: Element) -> str:
    return item.props[1].partition(NAME_END)[0].decode()


def properties_of(item: Element) -> dict[bytes, list[Any]]:
    return {
        each.props[0]: each.props[4:] for table in item.elems if table.id == b"Properties70" for each in table.elems
    }
