"""A village in the sun, whose cottages have a door, a window and a lamp inside."""

import math

import bpy
import numpy as np

from bakehouse.core.poses import placed
from sample_blends.room import Room, add_lamp, even_world

PLOT = 7.0
"""The side of a cottage's ground, in metres."""


def add_village(cottages: int) -> bpy.types.Collection:
    """Of ten objects a cottage, in rows about the origin."""
    village, random, across = Room(), np.random.default_rng(3), math.ceil(cottages**0.5)
    lamps = bpy.context.scene.collection
    front = (-2, -0.5, -2, -1.8, 0, 2.5), (0.5, 2, -2, -1.8, 0, 2.5), (-0.5, 0.5, -2, -1.8, 2, 2.5)
    sill = (1.8, 2, -1.8, 1.8, 0, 1), (1.8, 2, -1.8, 1.8, 2, 2.5), (1.8, 2, -1.8, 0, 1, 2), (1.8, 2, 1, 1.8, 1, 2)
    ground, barrel = village.boxes("Leaf", (-3.5, 3.5, -3.5, 3.5, -0.2, 0)), ((0, 0), (0.3, 0), (0.4, 0.5), (0.3, 1))
    fixed = (
        village.boxes("Plaster", *front),
        village.boxes("Plaster", *sill),
        village.boxes("Brick", (-2, 2, 1.8, 2, 0, 2.5), (-2, -1.8, -1.8, 1.8, 0, 2.5)),
        village.turned("Red", (0, 2.5), (3, 2.5), (0, 4.2)),
    )
    loose = [village.turned("Oak", *barrel, (0, 1)), village.ball("White", 0.35)]
    loose += [village.boxes(color, (-0.3, 0.3, -0.4, 0.4, 0, 0.6), bevel=0.04) for color in ("Teal", "Oak", "Mustard")]
    for plot in range(cottages):
        x, y = (np.array(divmod(plot, across)) - (across - 1) / 2) * PLOT
        turn = random.uniform(0, 2 * np.pi)
        village.add("Ground", ground, (x, y, 0))
        for mesh in fixed:
            village.add("Cottage", mesh, (x, y, 0), turn)
        for mesh in loose:
            village.add("Thing", mesh, (x + random.uniform(-3, 3), y + random.uniform(-3, 3), 0), random.uniform(0, 6))
        add_lamp(lamps, "Bulb", "POINT", 40.0, (1.0, 0.7, 0.4), (x, y, 2.0)).data.shadow_soft_size = 0.08
    add_lamp(lamps, "Sun", "SUN", 4.0, (1.0, 0.95, 0.85), (0, 0, 9)).rotation_euler = (0.8, 0.0, 0.7)
    bpy.context.scene.world = even_world("Sky", (0.3, 0.42, 0.65))
    return village.collection


def village_bounds(cottages: int) -> np.ndarray:
    """Takes the cube between -1 and 1 to the air over the plots."""
    half = math.ceil(cottages**0.5) * PLOT / 2
    return placed((0, 0, 2), 0, (half, half, 2))
