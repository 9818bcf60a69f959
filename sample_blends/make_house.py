"""Makes house.blend: a house of about 400 pieces from the kit, and an HLOD job.

Run it with bpy 4.5, since Blender 4.3 cannot open what 5.x saves: `python -m sample_blends.make_house`.
"""

import itertools
from pathlib import Path

import bpy
import numpy as np

import bakehouse
from bakehouse.core.arrays import Array
from bakehouse.core.poses import placed
from bakehouse.scene.scratch import add_object
from sample_blends import kit
from sample_blends.kit import CELL, RISE, STOREY
from sample_blends.saving import save_sample

QUARTER = np.pi / 2
DEPTH = 4
"""Of a range, in cells."""


class House:
    def __init__(self) -> None:
        self.kit, self.collection, self.frame = kit.pieces(), bpy.data.collections.new("House"), np.eye(4)
        bpy.context.scene.collection.children.link(self.collection)

    def add(self, name: str, x: float, y: float, z: float, turns: int = 0, mirror: int = 1) -> bpy.types.Object:
        """X and Y are in cells."""
        pose = self.frame @ placed((x * CELL, y * CELL, z), turns * QUARTER, (mirror, 1, 1))
        return add_object(self.collection, name, self.kit[name], pose)

    def add_range(self, frame: Array, length: int, storeys: int, ends: tuple[int, ...]) -> None:
        """Rooms under one roof, whose ridge runs along X. It has a gable at each of the `ends`."""
        self.frame, eaves = frame, storeys * STOREY
        for x, y in itertools.product(range(length), range(DEPTH)):
            # Nothing destroys the ground that the house stands on.
            self.add("Footing", x + 0.5, y + 0.5, 0)["bakehouse_id"] = 0
            for storey in range(storeys):
                if not (storey and x == 1 and y in (1, 2)):
                    self.add("Floor", x + 0.5, y + 0.5, storey * STOREY)
            self.add("Roof", x + 0.5, y + 0.5, eaves + RISE * min(y, DEPTH - 1 - y), 2 * (y >= DEPTH / 2))
        for storey in range(storeys):
            z, names = storey * STOREY, ("Timber wall", "Timber window") if storey else ("Wall", "Window")
            for x, y in itertools.product(range(length), (0, DEPTH)):
                name = "Doorway" if (x, storey) == (2, 0) else names[x % 2]
                self.add(name, x + 0.5, y, z, mirror=-1 if x % 4 else 1)
            for x, y in itertools.product(ends, range(DEPTH)):
                self.add(names[y in (1, 2)], x, y + 0.5, z, 1, mirror=-1 if y else 1)
            for x, y in itertools.product(ends, (0, DEPTH)):
                self.add("Post", x, y, z)
        for x, y in itertools.product(ends, range(DEPTH)):
            rows = min(y, DEPTH - 1 - y)
            self.add("Gable", x, y + 0.5, eaves + RISE * rows, 1, mirror=-1 if y >= DEPTH / 2 else 1)
            if rows:
                self.add("Timber wall", x, y + 0.5, eaves, 1).scale.z = RISE / STOREY

    def add_fittings(self) -> None:
        """Inner walls, stairs, chimneys, and a balcony on posts."""
        self.frame = np.eye(4)
        for storey, y in itertools.product(range(3), range(DEPTH)):
            self.add("Doorway" if y == 1 else "Wall", 4, y + 0.5, storey * STOREY, 1)
        for storey in range(2):
            self.add("Stairs", 1.5, 2, storey * STOREY)
        for x in (1, 8.5):
            self.add("Chimney", x, 1.6, 3 * STOREY + 1.6)
        for x in range(4):
            self.add("Floor", x + 0.5, -0.5, STOREY + 0.12)
            self.add("Railing", x + 0.5, -0.95, STOREY + 0.12)
            self.add("Post", x + 0.1, -0.9, 0)
            self.add("Footing", x + 0.5, -0.5, 0.12)["bakehouse_id"] = 0
        self.add("Railing", 0.05, -0.5, STOREY + 0.12, 1)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bakehouse.register()
    house = House()
    house.add_range(np.eye(4), 10, 3, ends=(0, 10))
    house.add_range(placed((6 * CELL, 0, 0), -QUARTER), 3, 1, ends=(3,))
    house.add_fittings()
    bpy.ops.bakehouse.add_job(kind="hlod")
    job = bpy.context.scene.bakehouse.jobs[-1]
    job.name, job.source, job.collection = "house", "collection", house.collection
    save_sample(Path(__file__).with_name("house.blend"), (22, 1, 4), 75, "MATERIAL")


if __name__ == "__main__":
    main()
