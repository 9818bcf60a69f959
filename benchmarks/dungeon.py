"""Assembles a keep from the pieces of `kit_dungeon`, each of which it uses at least ten times."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np

from bakehouse.core.poses import placed
from bakehouse.scene.console import quiet
from bakehouse.scene.scratch import add_object

CELL, PIECES = 4.0, 400
STOREYS = ("400003", "322223", "220022", "220012", "532224", "012200")
"""The plan: towers, ranges and a court, with the height of each cell. Its 0s are open ground."""
FLOORS = ("floor_tile_large", "floor_wood_large", "floor_tile_big_grate")
WALLS = ("wall", "wall_arched", "wall_window_open", "wall_window_closed", "wall_doorway", "wall_gated", "wall_broken")
PARAPETS = ("wall_half", "wall_sloped", "column", "pillar")
INSIDE = ("wall_Tsplit", "wall_corner", "stairs", "stairs_wood")
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
Placing = tuple[str, tuple[float, float, float], int]


def layout(seed: int) -> list[Placing]:
    """Each piece's name, place and quarter turns: floors and outer walls, then parapets, then rooms' fittings."""
    random, plan = np.random.default_rng(seed), np.pad([list(map(int, row)) for row in STOREYS], 1)
    floors, walls, parapets, inside = (
        itertools.cycle(random.permutation(names).tolist()) for names in (FLOORS, WALLS, PARAPETS, INSIDE)
    )
    placings, edges, rooms = [], [], []
    for x, y in np.argwhere(plan).tolist():
        top = int(plan[x, y])
        placings += [(next(floors), (x, y, z), 0) for z in range(top + 1)]
        rooms += [(x, y, z) for z in range(top)]
        for turns, (dx, dy) in enumerate(SIDES):
            beside = int(plan[x + dx, y + dy])
            placings += [(next(walls), (x + dx / 2, y + dy / 2, z), turns) for z in range(beside, top)]
            edges += [((x + dx / 2, y + dy / 2, top), turns)] * (beside < top)
    placings += [(next(parapets), *edges[index]) for index in random.permutation(len(edges))]
    # A flight of stairs is longer than a room, so fittings face the next one.
    ways = [(x, y, z, turns) for x, y, z in rooms for turns, (dx, dy) in enumerate(SIDES) if plan[x + dx, y + dy] > z]
    for x, y, z, turns in itertools.islice(itertools.cycle(random.permutation(ways).tolist()), PIECES - len(placings)):
        name = next(inside)
        dx, dy = np.multiply(SIDES[turns], -0.5 * name.startswith("stairs"))  # Their origin is at the top's edge.
        placings.append((name, (x + dx, y + dy, z), turns))
    counts = Counter(name for name, _, _ in placings)
    assert len(placings) == PIECES and min(counts.values()) >= 10, counts
    return placings


def assemble(kit: Path, path: Path) -> None:
    """Saves a .blend of 400 linked duplicates."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    meshes = dict(imported_pieces(kit))
    assert meshes.keys() == {*FLOORS, *WALLS, *PARAPETS, *INSIDE}
    for name, place, turns in layout(seed=0):
        add_object(bpy.context.scene.collection, name, meshes[name], placed(np.array(place) * CELL, turns * np.pi / 2))
    with quiet():
        bpy.ops.wm.save_as_mainfile(filepath=str(path))


def imported_pieces(kit: Path) -> Iterator[tuple[str, bpy.types.Mesh]]:
    """Each file as one mesh."""
    for file in sorted(kit.glob("*.glb")):
        with quiet():
            bpy.ops.import_scene.gltf(filepath=str(file))
        objects = [each for each in bpy.context.scene.objects if each.type == "MESH"]
        bpy.context.view_layer.objects.active = objects[0]
        if len(objects) > 1:
            bpy.ops.object.join()
        objects[0].data.transform(objects[0].matrix_world)
        yield file.stem, objects[0].data
        bpy.data.batch_remove(list(bpy.context.scene.objects))


def build_hall(kit: Path) -> None:
    """In the open scene: a hall of 2 by 2 cells with windows and a door, and at +X of it a cell with no opening.

    Pieces overlap at every joint. The cell spans 8 to 12 in X and 0 to 4 in Y, less its walls.
    """
    meshes = dict(imported_pieces(kit))
    placings: list[Placing] = [
        ("floor_tile_large", (x + 0.5, y + 0.5, 0), 0) for x in range(-1, 4) for y in range(-1, 3)
    ]
    placings += [("floor_wood_large", (x + 0.5, y + 0.5, 1), 0) for x, y in ((0, 0), (0, 1), (1, 0), (1, 1), (2, 0))]
    placings += [("wall_window_open", (0, y, 0), 1) for y in (0.5, 1.5)]
    placings += [("wall_doorway", (0.5, 0, 0), 0), ("wall_gated", (1.5, 0, 0), 0), ("wall_arched", (0.5, 2, 0), 0)]
    placings += [("wall", place, 0) for place in ((1.5, 2, 0), (2.5, 0, 0), (2.5, 1, 0))]
    placings += [("wall", place, 1) for place in ((2, 0.5, 0), (2, 1.5, 0), (3, 0.5, 0))]
    placings += [("pillar", (x, y, 0), 0) for x, y in ((0, 0), (0, 2), (2, 2), (1, 2))]
    placings += [("column", (0.8, 1.2, 0), 0), ("stairs_wood", (1.7, 1.95, -0.4), 0)]
    for name, place, turns in placings:
        # A floor has no underside, so each of the roof's has another under it, upside down.
        for up in (1, -1)[: 1 + (name == "floor_wood_large")]:
            pose = placed(np.array(place) * CELL - (0, 0, 0.1 * (up < 0)), turns * np.pi / 2, (1, 1, up))
            add_object(bpy.context.scene.collection, name, meshes[name], pose)
