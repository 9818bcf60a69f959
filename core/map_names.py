"""What a map is for, by the names that texture libraries and painting programs give their files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from .errors import InputError

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".tga", ".exr", ".hdr")
ENDINGS = {
    "color": ("color", "colour", "col", "basecolor", "albedo", "alb", "diffuse", "diff", "bc"),
    "normal": ("normal", "normals", "nor", "norm", "nrm", "normalgl", "normaldx"),
    "roughness": ("roughness", "rough", "rgh"),
    "metallic": ("metallic", "metalness", "metal"),
    "ao": ("ao", "occlusion", "ambientocclusion", "occ"),
    "height": ("height", "heightmap", "displacement", "disp", "displ", "displace"),
}
"""By role, the words that a stem may end in."""
ROLES = {word: role for role, words in ENDINGS.items() for word in words}
GREEN_DOWN = {"dx", "directx", "normaldx"}
# What may follow the role: a size, a depth, a format, a convention, a variant.
AFTERWORD = re.compile(r"\d+(k|x\d+|bit|px)?|k|bit|map|png|jpg|exr|gl|ogl|opengl|dx|directx|open|direct|x|var|lod")
WORD = re.compile(r"\d+x\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@dataclass(frozen=True)
class Purpose:
    role: str
    """Empty where the name does not say."""
    green_down: bool = False


def purpose_of(name: str) -> Purpose:
    """Only the name's end counts, so that `metal_plate` is no metallic map."""
    words = [word.lower() for word in WORD.findall(stem_of(name))]
    afterwords: list[str] = []
    while words and AFTERWORD.fullmatch(words[-1]):
        afterwords.insert(0, words.pop())
    role = ROLES.get(words[-1], "") if words else ""
    return Purpose(role, role == "normal" and bool(GREEN_DOWN & {*words[-1:], *afterwords, "".join(afterwords[:2])}))


def stem_of(name: str) -> str:
    return PurePath(name).stem if is_image(name) else name


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def assign_roles(names: Sequence[str], purposes: Sequence[Purpose]) -> dict[str, int]:
    """Each role's index among the maps of one material, in order of role. A map with no role takes its stem."""
    has_green_up = Purpose("normal") in purposes
    roles: dict[str, int] = {}
    for index, (name, purpose) in enumerate(zip(names, purposes, strict=True)):
        if purpose.green_down and has_green_up:  # Libraries ship both.
            continue
        role = purpose.role or re.sub(r"[/\\\x00-\x1f]", "_", stem_of(name))
        role += "_map" * (role.lower() == "shader")  # Every bake has a file of that role.
        if rival := next((other for other in roles if other.casefold() == role.casefold()), None):
            raise InputError(
                f"{names[roles[rival]]} and {name} are both the {role} map. Give the maps of one material."
            )
        roles[role] = index
    return dict(sorted(roles.items()))


def without_thumbnail(names: Sequence[str]) -> list[str]:
    """A library's download holds a rendered ball, named as a preview or after the set itself."""
    colors = [name for name in names if purpose_of(name).role == "color"]

    def is_thumbnail(name: str) -> bool:
        stem = stem_of(name)
        return stem.lower().endswith(("preview", "thumb", "thumbnail")) or colors[0].startswith(stem)

    return [name for name in names if not colors or purpose_of(name).role or not is_thumbnail(name)]
