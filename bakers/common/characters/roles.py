"""Which triangles of a character are its face, its hair and its eyes, by the names of their materials and objects."""

import re
from enum import IntEnum

import numpy as np

from ....core.arrays import Array
from ....core.settings import unknown
from ....scene.materials import exported_name
from ....scene.merge import Merged
from ....scene.model import Model
from .role_names import RoleNames


class Role(IntEnum):
    BODY = 0
    FACE = 1
    HAIR = 2
    EYE = 3
    LINE = 4
    """What is drawn on a face: lashes, brows and the mouth."""


WORDS = {
    Role.BODY: "band hat helmet gear clip pin tie patch glass glasses mask ribbon accessory phone set 飾 饰",
    Role.LINE: "lash eyelash brow eyebrow eyeline eyeliner mouth lip teeth tooth tongue mund boca bouche "
    "眉 睫 まつ 歯 齿 舌 嘴 口内 口腔 눈썹 입술",
    Role.HAIR: "hair fringe bang ponytail braid ahoge haar haare cheveux pelo cabello 髪 头发 頭髮 머리카락 헤어",
    Role.EYE: "eye eyeball iris pupil sclera cornea auge augen oeil yeux ojo 目 瞳 眼 눈",
    Role.FACE: "face head gesicht kopf visage cara cabeza 顔 頭 脸 臉 얼굴",
}
"""The first role to have a word of a name takes it, so a hair band is no hair, and "FaceBrow" no face."""
NO_PARTS = "none"


def role_of_name(name: str) -> Role | None:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    words |= {word[:-cut] for word in words for cut, end in ((1, "s"), (2, "es")) if word.endswith(end)}
    for role, known in WORDS.items():
        if any(word in (words if word.isascii() else name) for word in known.split()):
            return role
    return None


def roles_of(merged: Merged, model: Model, names: RoleNames) -> Array:
    """Each triangle's Role. The user's lists come first, then its material's name, and then its object's."""
    mesh = merged.mesh
    assert mesh.slots is not None
    materials = [exported_name(each) if each else "" for each in mesh.materials]
    objects = [part.name for part in model.parts]
    lists = {Role.FACE: names.face_parts, Role.HAIR: names.hair_parts, Role.EYE: names.eye_parts}
    listed = {role: text for role, text in (lists | {Role.LINE: names.line_parts}).items() if text.strip()}
    by_material = _guesses(materials, {*listed})
    # Where a material is called the face or the hair, the rest of its object is a neck or an ornament.
    by_object = _guesses(objects, {*listed, *({Role.FACE, Role.HAIR} & set(by_material.tolist()))})
    roles = np.where(by_material[mesh.slots] >= 0, by_material[mesh.slots], by_object[merged.owners]).clip(0)
    for role, text in listed.items():
        wanted = _listed(text, {*materials, *objects} - {""})
        roles[np.isin(materials, wanted)[mesh.slots] | np.isin(objects, wanted)[merged.owners]] = role
    return roles


def _guesses(names: list[str], settled: set[Role]) -> Array:
    return np.array([-1 if role is None or role in settled else role for role in map(role_of_name, names)], np.int8)


def _listed(text: str, known: set[str]) -> list[str]:
    if text in known:  # A name may have a comma.
        return [text]
    wanted = [name for each in text.split(",") if (name := each.strip()) and (name != NO_PARTS or name in known)]
    for name in wanted:
        if name not in known:
            raise unknown("object or material", name, known)
    return wanted
