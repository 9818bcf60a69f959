"""Small heads whose shape is known, and masks as an artist might paint them."""

import bpy
import numpy as np

from bakehouse.core.images import write_image
from bakehouse.core.mesh import Mesh, halved
from bakehouse.scene import meshes

NOSE_LEVEL = -0.3


def on_ball(bearing, height):
    """In degrees, on a head of radius 1 that faces -Y."""
    turn, rise = np.broadcast_arrays(np.radians(bearing), np.radians(height))
    return np.stack([np.sin(turn) * np.cos(rise), -np.cos(turn) * np.cos(rise), np.sin(rise)], axis=-1)


def even_uvs(bearing, height):
    return np.stack(np.broadcast_arrays(0.5 + 0.47 * np.sin(np.radians(bearing) / 2), 0.56 + height / 220), axis=-1)


def uneven_uvs(bearing, height):
    """No line mirrors them."""
    return even_uvs(bearing, height) ** (1.5, 1)


def head(name="Head", nose=0.22, uvs=even_uvs, rows=30, reach=180, shape=None, **place):
    """A ball with a nose. `reach` under 180 leaves the back open, and `shape` moves its points."""
    across = np.linspace(-1, 1, 2 * rows + 1)
    bearing, height = np.meshgrid(reach * (0.4 * across + 0.6 * across**3), np.linspace(90, -90, rows + 1))
    points = on_ball(bearing, height).reshape(-1, 3)
    x, y, z = points.T
    y -= nose * np.exp(-((x / 0.09) ** 2) - ((z - NOSE_LEVEL) / np.where(z > NOSE_LEVEL, 0.25, 0.1)) ** 2) * (y < 0)
    index = np.arange(len(points)).reshape(bearing.shape)
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1)
    quads[:, rows:] = np.roll(quads[:, rows:], 1, axis=-1)  # So that the triangles are symmetric too.
    triangles = halved(quads.reshape(-1, 4))
    layers = {"UVMap": uvs(bearing, height).reshape(-1, 2)[triangles]} if uvs else {}
    made = bpy.data.objects.new(name, meshes.to_blender(Mesh((shape or np.array)(points), triangles, layers), name))
    bpy.context.scene.collection.objects.link(made)
    for key, value in place.items():
        setattr(made, key, value)
    return made


def painted(degrees, rows, columns=None):
    """A face in an oval island, lit from the picture's right. It has a nose's shadow, and a patch on the far cheek."""
    down, across = ((np.arange(side, dtype=np.float32) + 0.5) / side * 2 - 1 for side in (rows, columns or rows))
    x, z, share = across, -down[:, None], degrees / 180
    edge = 2.1 * share - 1.05 + 0.4 * share * (1 - share) * np.sin(4 * z + 1)
    nose = (x < 0) & (abs(z + 0.1) - x < 0.7 * min(share - 0.15, 0.25))
    cheek = np.maximum(z + 0.1, abs(x + 0.45) * 1.7 - z - 0.3) < 0.9 * min(0.5 - share, 0.08)
    return (((x > edge) & ~nose) | cheek) & (np.hypot(x, z / 0.9 - 0.08) < 0.97)


def write_masks(folder, masks, name="mask_{}.png", texels=lambda lit: lit[..., None] * np.uint8(255)):
    """`masks` are by what their names hold."""
    folder.mkdir(exist_ok=True, parents=True)
    for key, lit in masks.items():
        write_image(folder / name.format(key), texels(lit))
    return folder
