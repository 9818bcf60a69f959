"""What the panel calls things, and a command line's message in the panel's words."""

import re
from functools import cache

from ..bakers import BAKERS
from ..core.settings import Setting, describe
from ..pipeline.job import Common

SPELLINGS = {"gltf": "glTF", "hlod": "HLOD", "lod": "LOD", "uvs": "UVs", "uv": "UV", "ao": "AO", "fps": "FPS"}
CATEGORY = "Bakehouse"
"""The sidebar's tab."""
SOURCE = "source"
"""The place of a problem that names no setting."""
FLAG = re.compile(r"(?<![\w'-])--(no-)?([a-z][a-z0-9-]*)")
OTHER_PLACES = {"out": "Folder", "name": "Name", "ids": "Ledger", "write_ids": "Write Ledger"}


def title(name: str) -> str:
    words = name.replace("_", " ").replace("-", " ").split()
    return " ".join(SPELLINGS.get(word, word.title().replace("Lod", "LOD")) for word in words)


def label_of(setting: Setting) -> str:
    return setting.label or title(setting.name)


@cache
def places_of(kind: str) -> dict[str, str]:
    """The label of all that a flag can stand for, by name."""
    baker = BAKERS[kind]
    settings = {each.name: label_of(each) for declared in (baker.settings, Common) for each in describe(declared)}
    return OTHER_PLACES | {each.name: title(each.name) for each in baker.inputs} | settings


def place_of(kind: str, message: str) -> str:
    """The first setting that it names."""
    names = (name.replace("-", "_") for _, name in FLAG.findall(message))
    return next((name for name in names if name in places_of(kind)), SOURCE)


def in_panel_words(kind: str, message: str) -> str:
    def label(flag: re.Match[str]) -> str:
        known = places_of(kind).get(flag[2].replace("-", "_"))
        return f"{known}{' off' * bool(flag[1])}" if known else flag[0]

    return FLAG.sub(label, message)
