"""Pictures of all directions: the equirectangular panorama, and the six faces of a cube.

Directions are in Blender's axes. A panorama is seen from within, with the zenith on top and rows from the top. Its
`heading` is where its middle looks, in turns from +X towards +Y. Blender's own is 0.
"""

from collections.abc import Callable

import numpy as np

from .arrays import Array, blocks, in_threads
from .padding import grown
from .targets import Target

HEADINGS = {Target.GLTF: 0.0, Target.GODOT: -0.25, Target.UNITY: 0.5, Target.UNREAL: 0.25}
"""As three.js, Godot's PanoramaSkyMaterial, Unity's Skybox/Panoramic and Unreal's long-lat import read a panorama."""
FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    np.float32,
)
"""+X, -X, +Y, -Y, +Z, -Z as GPUs have them: each face's right, down and middle, in the cube's own axes."""
TEXELS_AT_ONCE = 1 << 17
SPIKE = 30.0
"""Round what is this many times the mean, one read for a cube's texel would get a sun's energy wrong."""


def cube_axes(target: Target) -> Array:
    """Blender's X, Y and Z in the cube's axes. They are the target's, but three.js mirrors X as it reads a cube."""
    return np.array(target.conventions.axes, np.float32) * np.float32([-1 if target == Target.GLTF else 1, 1, 1])


def direction_at(u: Array, v: Array) -> Array:
    """Of a place in Blender's panorama, whose top left is (0, 0)."""
    turn, drop = (0.5 - u) * (2 * np.pi), v * np.pi
    return np.stack(np.broadcast_arrays(np.cos(turn) * np.sin(drop), np.sin(turn) * np.sin(drop), np.cos(drop)), -1)


def centers(count: int) -> Array:
    return (np.arange(count) + 0.5) / count


def panorama_directions(width: int, height: int) -> Array:
    """(Rows, columns, 3), through the texels' centres."""
    return direction_at(centers(width), centers(height)[:, None])


def solid_angles(width: int, height: int) -> Array:
    """Of one texel in each row."""
    return -np.diff(np.cos(np.linspace(0, np.pi, height + 1))) * (2 * np.pi / width)


def integral(panorama: Array) -> Array:
    """Of each channel, over the sphere."""
    return solid_angles(*panorama.shape[1::-1]) @ panorama.sum(axis=1, dtype=np.float64)


def seen_along(panorama: Array, directions: Array) -> Array:
    """Bilinear reads of Blender's panorama. The directions may have any length."""
    (height, width), (x, y, z) = panorama.shape[:2], np.moveaxis(directions, -1, 0)
    column = (0.5 - np.arctan2(y, x) / (2 * np.pi)) * width - 0.5
    row = np.clip(np.arctan2(np.sqrt(x * x + y * y), z) / np.pi * height - 0.5, 0, height - 1)
    left, top, texels = np.floor(column), np.floor(row), panorama.reshape(height * width, -1)
    across, down = (column - left)[..., None], (row - top)[..., None]
    first, second = left.astype(np.intp) % width, (left.astype(np.intp) + 1) % width
    upper, lower = (
        texels.take(start + first, axis=0) * (1 - across) + texels.take(start + second, axis=0) * across
        for start in (top.astype(np.intp) * width, np.minimum(top + 1, height - 1).astype(np.intp) * width)
    )
    return upper * (1 - down) + lower * down


def turned(panorama: Array, heading: float) -> Array:
    """From Blender's heading to another, to the nearest column."""
    return np.roll(panorama, round(heading * panorama.shape[1]), axis=1)


def cube_strip(panorama: Array, side: int, target: Target) -> Array:
    """The six faces in a row, in the target's order and orientation."""
    strip, across = np.empty((side, 6, side, panorama.shape[2]), np.float32), centers(side).astype(np.float32) * 2 - 1
    spike, within = SPIKE * panorama.mean(), (np.indices((6, 6)).reshape(2, -1).T - 2.5) / (3 * side)

    def draw(part: tuple[int, slice]) -> None:
        face, rows = part
        right, down, middle = FACES[face] @ cube_axes(target).T
        directions = middle + across[:, None] * right + across[rows, None, None] * down
        seen = seen_along(panorama, directions)
        if seen.max() > spike:
            near = grown((seen > spike).any(axis=2), 2)
            seen[near] = seen_along(panorama, directions[near][:, None] + within @ [right, down]).mean(axis=1)
        strip[rows, face] = seen

    in_threads(draw, [(face, rows) for face in range(6) for rows in blocks(side, TEXELS_AT_ONCE // side)])
    return strip.reshape(side, 6 * side, -1)


def resized(panorama: Array, width: int, height: int, decode: Callable[[Array], Array] = np.asarray) -> Array:
    """Keeps the light of every part of the sphere. `decode` makes floats of some rows at a time."""
    return averaged(panorama, centers(width), centers(height), (1 / width, 1 / height), decode)


def averaged(
    panorama: Array, u: Array, v: Array, cell: tuple[float, float], decode: Callable[[Array], Array] = np.asarray
) -> Array:
    """Means by solid angle over cells of this width and height, about each row `v` and column `u`.

    No cell is taken to be smaller than a texel, which makes enlarging linear.
    """
    height, width = panorama.shape[:2]
    (rows, row_shares), (columns, column_shares) = _covered(v, cell[1], height), _covered(u, cell[0], width)
    rows = np.clip(rows, 0, height - 1)
    row_shares = row_shares * solid_angles(width, height)[rows]
    row_shares = (row_shares / row_shares.sum(axis=0)).astype(np.float32)[..., None, None]
    column_shares, columns = column_shares.astype(np.float32)[..., None], columns % width
    result = np.empty((len(v), len(u), decode(panorama[:1, :1]).shape[2]), np.float32)

    def average(part: slice) -> None:
        low = sum(decode(panorama[at[part]]) * share[part] for at, share in zip(rows, row_shares, strict=True))
        result[part] = sum(np.take(low, at, axis=1) * share for at, share in zip(columns, column_shares, strict=True))

    in_threads(average, blocks(len(v), max(TEXELS_AT_ONCE // max(width, len(u)), 1)))
    return result


def _covered(middles: Array, span: float, count: int) -> tuple[Array, Array]:
    """(Taps, middles) twice: the texels under each span, and their shares of it."""
    half = max(span * count, 1) / 2
    starts, ends = middles * count - half, middles * count + half
    texels = np.floor(starts + 1e-6) + np.arange(int(np.ceil(2 * half)) + 1)[:, None]
    shares = np.maximum(np.minimum(texels + 1, ends) - np.maximum(texels, starts), 0) / (2 * half)
    is_used = (shares > 1e-6).any(axis=1)
    return texels[is_used].astype(np.intp), shares[is_used]
