"""Bakes and shots of toon meshes and capsules."""

import rigs
from build import cube, principled
from shots import Shot, damaged

from bakehouse.core.glb import Glb


def bake_all(bake, folder):
    rig, body, head = rigs.figure()
    cube("Eye", principled((0.9, 0.9, 0.9)), size=0.2, location=(0.1, -0.3, 0.1)).parent = head
    bake("toon-mesh", "toon-mesh", rig, outline_width=50, feature_width=0.3, outline_tangents=False)
    if bake("capsules", "capsules", rig, count=3).files["mesh"].path.suffix == ".glb":
        bake("toon-mesh with outline tangents", "toon-mesh", rig, outline_width=50)
    body.modifiers.clear()
    bake("toon-mesh with no bones", "toon-mesh", body, outline_width=50, outline_tangents=False)


def unmasked(bake, folder):
    """The fourth weights are 0."""
    path = folder / bake.files["mesh"].path.name
    file = Glb.read(path)
    for attributes in (each["attributes"] for each in file.primitives):
        attributes["COLOR_0"] = attributes["WEIGHTS_0"]
    file.write(path)


def lifted(bake, folder):
    path = folder / bake.files["mesh"].path.name
    file = Glb.read(path)
    file.document["nodes"][0]["translation"] = [1.5, 0, 0]
    file.write(path)


OVER = {"view": (0.2, 1.0, 0.3), "stands_at": (0.3, 2.0, 0.0)}
RIGHT = [
    Shot("toon-mesh", "toon-mesh"),
    Shot("toon-mesh, posed", "toon-mesh", turns_bones=0.4, away=3),
    Shot("toon-mesh with outline tangents", "toon-mesh with outline tangents", turns_bones=0.4, away=3),
    Shot("capsules", "capsules", **OVER),
    Shot("toon-mesh with no bones", "toon-mesh with no bones"),
]
THREE_ONLY = [
    Shot("capsules, moved", "capsules", controls={"capsule_n0_end": (1.0, 0.4, 0.5), "light_angle": 40.0}, **OVER),
]
WRONG = damaged(
    RIGHT,
    ("toon-mesh, posed", "no width", unmasked),
    ("capsules", "its ground elsewhere", lifted),
)
