"""The toon maps, and what the whole toon bake adds to the three that it joins."""

from unittest.mock import patch

import dolls
from build import node_material
from damage_cases import Case

from bakehouse.bakers.toon import checks as toon_checks
from bakehouse.bakers.toon_maps import checks as maps_checks


def remembering(module, name):
    """Damage leaves the source as it was, so what a check bakes anew from it is the same each time."""
    make, made = getattr(module, name), []

    def once(*args):
        made.extend([] if made else [make(*args)])
        return made[0]

    return patch.object(module, name, once)


class Remembering(Case):
    def outcomes(self, folder, target, *fewer):
        with (
            remembering(maps_checks, "bake"),
            remembering(toon_checks, "baked_face"),
            remembering(toon_checks, "head_data"),
        ):
            return super().outcomes(folder, target, *fewer)


def character(folder, target):
    """Its coat changes with height, so that its colour has to be baked: no image of its own can hold that."""
    objects = dolls.doll()
    picture = next(each.image for each in objects["Body"].active_material.node_tree.nodes if each.type == "TEX_IMAGE")

    def darkened(nodes):
        shade = nodes.vector("MULTIPLY_ADD", nodes.value("NewGeometry"), (0, 0, -0.2), 0.6)
        return nodes.value("BsdfPrincipled", nodes.vector("MULTIPLY", nodes.value("TexImage", image=picture), shade))

    objects["Body"].data.materials[0] = node_material(darkened)
    return list(objects.values())


JOINED = (
    "parts",
    "mask",
    "highlight",
    "outline_color",
    "base_color",
    "matcap",
    "ramp",
    "legend",
    "face",
    "source_color*",
)
OF_MESH = ("positions", "normals", "uv0", "color0", "map_uv", "outline_*", "gradient")
OWN_CHECK = "its own kind's check runs on it, and that kind's case tries it"
CASES = {
    "toon maps": Remembering(
        "toon-maps", character, dolls.TINY, {"legend color: wrong unit": "a colour has no unit"}, for_fbx="mesh *"
    ),
    "toon": Remembering(
        "toon",
        character,
        dolls.TINY | {"face_size": 32},
        {f"{role} *": OWN_CHECK for role in JOINED}
        | {f"mesh {part}:*": OWN_CHECK for part in OF_MESH}
        | {"record outline_height:*": OWN_CHECK},
        for_fbx="[mr]e*",
    ),
}
