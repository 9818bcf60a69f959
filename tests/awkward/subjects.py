"""For every kind, a tiny job that uses all of its inputs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from build import empty
from faces import painted, write_masks
from grounds import curve
from lit_scenes import TO_SUN, sun, world
from mathutils import Vector
from wang_sources import ground, write_maps
from winds import FIELD, fan

from bakehouse import api
from bakehouse.bakers import baker_of

from .stages import Tidy
from .things import Thing, cairn, doll, land, lawn, mapped, pond, post, tree


@dataclass(frozen=True)
class Subject:
    kind: str
    things: Callable
    settings: dict
    furnish: Callable = lambda stage: {}
    """Adds what has no faces. It may give settings that depend on the stage."""
    takes_any_shape: bool = False
    whole: dict = field(default_factory=dict)
    """More settings, with which the source's mesh passes through unchanged."""

    def staged(self, folder, stage=Tidy, change=lambda things: things):
        """In a new file. Gives the source and the settings."""
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        folder.mkdir(parents=True, exist_ok=True)
        made = stage(folder, change(self.things()), baker_of(self.kind).at_rest)
        given = {"source": made.roots[""], **self.settings} | {role: each for role, each in made.roots.items() if role}
        return given | (self.furnish(made) or {})

    def baked(self, folder, *how, **more):
        return api.bake(self.kind, **self.staged(folder, *how) | more, out=folder, name="bake")


class OfAPlant(Subject):
    """Its source is another bake."""

    def staged(self, folder, *how):
        plant = Subject("pivot-painter", self.things, self.settings).baked(folder / "plant", *how)
        return {"source": plant, "field": api.bake("wind-field", out=folder, **FIELD)}


def under_root(stage, item):
    bpy.context.view_layer.update()
    item.parent, item.matrix_parent_inverse = stage.roots[""], stage.roots[""].matrix_world.inverted()


def bearing(stage, degrees):
    """A compass setting that turns with the stage."""
    x, y, _ = stage.turn @ (np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0)
    return float(np.degrees(np.arctan2(y, x)) % 360)


def daylight(stage):
    sun(stage.turn @ TO_SUN)
    world((0.2, 0.25, 0.3))


def viewpoint(stage):
    daylight(stage)
    return {"point": tuple(stage.point((-1.5, -1.2, 1.0)) / stage.unit)}


def breeze(stage):
    under_root(stage, empty("Tornado", location=stage.point((1, 2, 0)), scale=(stage.unit,) * 3))
    return {"direction": bearing(stage, 30)}


def blower(stage):
    turn = Vector(stage.turn @ (1, 0.2, 0)).to_track_quat("Z", "Y").to_euler()
    under_root(
        stage,
        fan(2 * stage.unit, location=stage.point((-4, 0.3, 1.5)), rotation=turn, distance_max=2 * stage.unit, seed=1),
    )


def stream(stage):
    under_root(stage, curve([stage.point(each) for each in ((-4, -2.2, 0), (0, -2.6, 0), (4.2, -1.9, 0))]))


def facing(stage):
    return {"forward": tuple(stage.turn @ (0, -1, 0))}


def maps(stage):
    return {"source": write_maps(stage.folder / "maps", ground((48, 56)))}


def sourceless(stage):
    return {"source": None}


def masks(stage):
    return {
        "source": write_masks(stage.folder / "masks", {each: painted(each, 32) for each in (20, 70, 130)})
    } | facing(stage)


def stirred_room():
    bounds = Thing("Room", post(3.0, 2.5), "plain", role="bounds")
    return [*cairn(travel=(0.6, 0.3, 0))[:2], bounds]


VOLUME = {"size": 16, "layers": 8, "warm_up": 0.3}
LIGHT = {"bounces": 1}
TOON = {"size": 128, "matcap_size": 16, "outline_size": 32}
GRASS = {"extent": 2.0, "clump_size": 0.5, "map_size": 64}
UNCHANGED = dict.fromkeys(("pull", "share_height", "share_lean", "share_facing", "share_color", "soften"), 0.0)
ANY = {"takes_any_shape": True}
SUBJECTS = {
    "impostor": Subject("impostor", cairn, {"frames": 2, "size": 64, "samples": 8}, **ANY),
    "pivot-painter": Subject("pivot-painter", tree, {"storage": "uvs"}, **ANY),
    "cone-step": Subject(
        "cone-step", lambda: [mapped(each, np.diag([1, 1, 0.4])) for each in cairn()], {"size": 32}, **ANY
    ),
    "wang-tiles": Subject("wang-tiles", list, {"tile_size": 16}, maps),
    "lod-mask": Subject("lod-mask", lawn, {"dither_size": 16, "keep": [0.5]}, **ANY),
    "grass-cluster": Subject(
        "grass-cluster",
        lambda: lawn() + land("ground", 3.0, 0.02),
        GRASS | {"source_is": "field"},
        whole=UNCHANGED,
        **ANY,
    ),
    "last-lod": Subject("last-lod", cairn, {"size": 64, "vertices": 24}, whole={"levels": 2}, **ANY),
    "hlod": Subject("hlod", lambda: cairn()[:4], {"size": 128, "proxy_size": 64, "proxy_triangles": 24}, **ANY),
    "shadow-proxy": Subject("shadow-proxy", tree, {"detail": 64, "size": 128}, **ANY),
    "wind-field": Subject("wind-field", lambda: land("terrain"), FIELD, breeze, **ANY),
    "wind-volume": Subject("wind-volume", lambda: cairn("obstacles", 2.0, travel=(0.5, 0.3, 0)), VOLUME, blower),
    "wind-volume in bounds": Subject("wind-volume", stirred_room, VOLUME),
    "trail": Subject(
        "trail",
        lambda: cairn(size=0.5, at=(-1, -0.5, -0.1), travel=(1.5, 0.6, 0)) + land("terrain", 6.0, 0.1),
        {"size": 32, "blades": 40},
        **ANY,
    ),
    "foliage": OfAPlant("foliage", lawn, {"storage": "uvs"}),
    "fracture": Subject("fracture", lambda: cairn()[:1] + pond("inside"), {"shards": 4, "frames": 6}, **ANY),
    "fracture of shards": Subject(
        "fracture", lambda: [replace(each, travel=each.place * 0.5) for each in cairn()], {"subframes": 1}
    ),
    "cloud-layers": Subject("cloud-layers", list, {"size": 64}, sourceless),
    "cloud-volume": Subject("cloud-volume", cairn, {"size": 32}, **ANY),
    "height-map": Subject(
        "height-map", lambda: land() + cairn("rocks", at=(1, 1, 0.3)), {"size": 32, "color_size": 32}, **ANY
    ),
    "flow-map": Subject(
        "flow-map",
        lambda: land("terrain") + pond("water") + cairn("obstacles", 0.7, (-1, -2.3, -0.5)),
        {"size": 32, "pattern_size": 64},
        stream,
    ),
    "sky": Subject("sky", cairn, {"size": 64, "levels_size": 128, "samples": 8, "viewpoint": "point"}, viewpoint),
    "lightmap": Subject("lightmap", cairn, LIGHT | {"size": 128, "samples": 16}, daylight, **ANY),
    "light-probes": Subject("light-probes", cairn, LIGHT | {"samples": 256, "spacing": 0.9}, daylight, **ANY),
    "face-shadow": Subject("face-shadow", doll, {"size": 32}, facing, whole={"unwrap": "always"}),
    "face-shadow from masks": Subject("face-shadow", lambda: doll("head"), {}, masks),
    "toon": Subject("toon", lambda: doll() + pond("matcap"), TOON | {"face_size": 32}, facing),
    "toon-mesh": Subject("toon-mesh", doll, {}, **ANY),
    "toon-maps": Subject("toon-maps", lambda: doll() + pond("matcap"), TOON, **ANY),
    "capsules": Subject("capsules", doll, {"count": 3}, **ANY),
    "ocean": Subject("ocean", list, {"size": 32, "frames": 16, "table_size": 32, "grid": 8}, sourceless),
    "shore": Subject(
        "shore", lambda: land(side=60.0, height=3.0) + cairn("", 4.0, (-18, 10, -2)), {"size": 32, "grid": 8}, **ANY
    ),
}
