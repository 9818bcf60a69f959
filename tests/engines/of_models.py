"""Bakes and shots of the kinds for models, plants, surfaces and motion."""

import bpy
import numpy as np
from build import cube, image, linked, node_material, principled, wall
from shots import Shot, changed, damaged, encoded, opened, without_settings
from trails import rolling_ball
from wang_sources import ground, write_maps
from wang_sources import wall as bricks
from winds import fan

from bakehouse import api
from bakehouse.core.texture import TABLE, Texture, to_bytes

AWKWARD = "큰 나무 '木' \"<a.b>\" #1 %s ?c=[d];e-col"
GALE = {"wind": (0.9, 0.0, 0.5)}
AIR = {"size": 8, "layers": 4, "extent": 8.0, "loop": True}


def tiled_sign():
    """Opaque, though its map has alpha, and with the map tiled and turned."""
    rows, columns = np.sin(np.indices((32, 32)) * np.pi / 16)
    picture = image(np.dstack([0.6 + rows / 4, 0.6 + columns / 4, np.full(rows.shape, 0.4), columns < 0]))

    def surface(nodes):
        uv = nodes.add("TexCoord").outputs["UV"]
        mapped = nodes.value("Mapping", uv, (0.2, 0.1, 0), (0, 0, 0.4), (2, 3, 1))
        return nodes.value("BsdfPrincipled", nodes.value("TexImage", mapped, image=picture), 0.0, 0.9)

    return wall(node_material(surface))


def bake_all(bake, folder):
    maps = write_maps(folder / "maps", ground())
    tiles = bake("wang-tiles", "wang-tiles", maps, tile_size=64)
    bake("bombing", "wang-tiles", maps, tile_size=32, lookup="bombing")
    bake("wang-relief", "cone-step", tiles, depth=0.08)
    wall_maps = bricks((128, 128), 32, 64, (0, 0.5))
    bake("cone-step", "cone-step", write_maps(folder / "wall", {"height": wall_maps["height"]}), depth=0.06)
    photo = write_maps(folder / "photo", {"photo 1": to_bytes(ground()["color"] / 255)})
    bake("photo", "wang-tiles", photo, tile_size=32)
    bake("sign", "lod-mask", tiled_sign(), method="dither", distance=50)
    meadow = bake(
        "grass-cluster", "grass-cluster", None, blades=150, extent=0.7, width=0.05, map_size=32, cards=4, card_size=256
    )

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    ball = rolling_ball((-0.7, -0.3), (0.7, 0.3), 12, height=0.2)
    bake("snow", "trail", ball, cover="snow", size=64)
    trodden = bake("trodden", "trail", ball, size=32, blades=300)
    winds = {
        "field": bake("wind-field", "wind-field", None, size=16, frames=16, extent=2.0, speed=1.5, leaves=500),
        "volume": bake("wind-volume", "wind-volume", [ball, fan(2.0, strength=12, location=(-1, 0, 1))], **AIR),
    }
    bake("foliage", "foliage", meadow, trail=trodden, response=3.0, **winds)

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    block = cube(material=principled((0.2, 0.3, 0.7), roughness=0.9), scale=(1.5, 0.6, 1))
    bake("fracture", "fracture", block, shards=12, frames=12, strength=0.5)

    tree = [opened("tree")["Tree"], bpy.data.objects["Leaves"]]
    bake("impostor", "impostor", tree, frames=4, size=256, samples=4, lightmap_card=True)
    bake("pivot-painter", "pivot-painter", tree)
    plant = api.bake("pivot-painter", tree, out=folder)  # One source for all targets, which round pivots unalike.
    bake("pivot-uvs", "pivot-painter", tree, storage="uvs", called=AWKWARD)
    bake("lod-mask", "lod-mask", plant)
    bake("shadow-proxy", "shadow-proxy", plant, size=256, detail=64)

    pieces = opened("pieces")
    bake("last-lod", "last-lod", pieces["Window"], size=128, levels=3, vertices=40, called=f"{AWKWARD}_noimp")
    row = [linked(f"Piece {at}", pieces["Wall"].data, location=(0, 0.8 * at, 0.7 * at)) for at in range(3)]
    bake("hlod", "hlod", row, size=128, proxy_size=64, proxy_triangles=24)


def destroyed(*ids):
    state = np.full((1, 256, 3), 255, np.uint8)
    state[0, ids] = 0
    return Texture(state, sampling=TABLE)


def past_switch(level):
    return lambda bake: 1.3 * (bake.shader["lod_distances"][level - 1] * 1.1 + 5)


RIGHT = [
    Shot("impostor", "impostor"),
    Shot("impostor's depth", "impostor", is_cut=True, view=(-0.6, 0.1, 0.5)),
    Shot("impostor, mirrored", "impostor", scale=(-1.3, 1.3, 1.3)),
    Shot("impostor's shadow", "impostor", is_shadow=True),
    Shot("pivot-painter", "pivot-painter", controls=GALE),
    Shot("pivot-painter in UVs", "pivot-uvs", controls=GALE, scale=(1.0, 1.4, 0.8)),
    Shot("cone-step", "cone-step", view=(0.3, 0.6, 0.8)),
    Shot("cone-step on Wang tiles", "wang-relief", view=(0.3, 0.8, 0.8), maps={"color": ("wang-tiles", "color")}),
    Shot("wang-tiles", "wang-tiles", view=(0.2, 1.0, 0.5)),
    Shot("wang-tiles, mirrored", "wang-tiles", view=(0.2, 1.0, 0.5), scale=(-1.3, 1.3, 1.3)),
    Shot("wang-tiles, bombed", "bombing", view=(0.2, 1.0, 0.5), controls={"bomb_turn": 0.5}),
    Shot("wang-tiles of a photograph", "photo", view=(0.2, 1.0, 0.5)),
    Shot("last-lod", "last-lod"),
    Shot("last-lod's chain", "last-lod", role="chain", metres=lambda bake: 1.5 * bake.metrics["switch_distance"]),
    Shot("hlod", "hlod", maps={"state": destroyed(2)}),
    Shot("hlod's shadow", "hlod", maps={"state": destroyed(2)}, is_shadow=True),
    Shot("grass-cluster", "grass-cluster", controls=GALE),
    Shot("grass-cluster's cards", "grass-cluster", role="cards", level="cards", controls=GALE),
    Shot("lod-mask", "lod-mask", controls=GALE | {"fade": 0.3}),
    Shot("lod-mask's last level", "lod-mask", level="lod2", metres=past_switch(2), controls=GALE),
    Shot("a tiled, opaque material", "sign"),
    Shot("shadow-proxy", "shadow-proxy", controls=GALE, is_shadow=True),
    Shot("shadow-proxy, unseen", "shadow-proxy", is_unseen=True),
    Shot("trail in snow", "snow", view=(-0.3, 0.9, 0.6), time=0.45, is_placed=False),
    Shot("trail in grass", "trodden", view=(0.3, 0.9, 0.6), time=0.45, is_placed=False),
    Shot("wind-field", "wind-field"),
    Shot("wind-volume", "wind-volume", view=(0.2, 1.0, 0.5), controls={"vane_speed": 0.05}),
    Shot("foliage", "foliage", view=(0.3, 0.9, 0.6), time=0.45, is_placed=False),
    Shot("fracture, whole", "fracture"),
    Shot("fracture", "fracture", away=4, controls={"playhead": 0.23}),
    Shot("fracture's bones", "fracture", role="bones", away=4, controls={"playhead": 0.23}),
]
THREE_ONLY = [
    Shot("pivot-painter's shadow", "pivot-painter", controls=GALE, is_shadow=True),
    Shot("impostor, instanced", "impostor", is_instanced=True, is_cut=True, has_lamps=True),
    Shot("grass-cluster, instanced", "grass-cluster", controls=GALE, is_instanced=True, has_lamps=True),
]
WRONG = damaged(
    RIGHT,
    ("impostor", "swapped normals", changed("normal", lambda pixels: pixels[..., [2, 1, 0, 3]])),
    ("impostor's depth", "inverted depth", changed("normal", lambda pixels: pixels ^ np.uint8((0, 0, 0, 255)))),
    ("pivot-painter", "flipped pivots", changed("position", lambda pixels: pixels[::-1])),
    ("pivot-painter", "default import settings", without_settings),
    ("cone-step", "flipped heights", changed("cone", lambda pixels: pixels[::-1])),
    ("wang-tiles", "a flipped atlas", changed("color", lambda pixels: pixels[::-1])),
    ("last-lod", "sRGB applied", changed("normal", encoded)),
    ("hlod", "swapped normals", changed("normal", lambda pixels: pixels[..., ::-1])),
    ("grass-cluster's cards", "a flipped map", changed("cards_color", lambda pixels: pixels[::-1])),
    ("lod-mask", "a flipped mask", changed("dither", lambda pixels: pixels[::-1])),
    ("fracture", "a flipped table", changed("transforms", lambda pixels: pixels[:, ::-1])),
    ("trail in snow", "a flipped map", changed("dent", lambda pixels: pixels[::-1])),
    ("trail in grass", "a flipped map", changed("bend", lambda pixels: pixels[::-1])),
    ("wind-field", "swapped channels", changed("field", lambda pixels: pixels[..., ::-1])),
    ("wind-volume", "swapped channels", changed("volume", lambda pixels: pixels[..., ::-1])),
    ("foliage", "a flipped trail", changed("bend", lambda pixels: pixels[::-1])),
    ("shadow-proxy", "a flipped cut-out", changed("color", lambda pixels: pixels[::-1])),
)
