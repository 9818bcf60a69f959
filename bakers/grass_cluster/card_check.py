"""Holds the cards' texture, which Cycles drew, against the exported blades as numpy draws them."""

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh
from ...core.raster import silhouettes
from ...core.sphere import Sphere
from ...core.views import Views
from ...scene.materials import used_nodes
from ...scene.surface import cuts_out
from ..declaration import Sources
from ..stored import Stored

BLOCK, FINER = 4, 2
"""Coverage is compared in blocks of this many texels a side, and drawn with this many pixels to a texel."""


def cards_show_the_blades(stored: Stored, sources: Sources, mesh: Mesh, roots: Array, period: float) -> Finding:
    """`roots` are the triangles'. Blades that are cut out by a texture may cover any part of their outline."""
    cards, alpha = stored.mesh_in_blender("cards"), stored.baked.textures["cards_color"].pixels[..., 3] / 255
    corners, uvs, blades = (
        cards.positions[cards.triangles],
        next(iter(cards.uvs.values())),
        mesh.positions[mesh.triangles],
    )
    drawn = np.zeros(alpha.shape)
    for axis in (0, 1):
        is_along = np.ptp(corners[..., axis], axis=1) > np.ptp(corners[..., 1 - axis], axis=1)
        places = np.unique(corners[is_along, 0, 1 - axis])
        nearest = np.searchsorted((places[1:] + places[:-1]) / 2, roots[:, 1 - axis])
        for number, place in enumerate(places):
            own = is_along & (corners[:, 0, 1 - axis] == place)
            _draw(drawn, blades[nearest == number], corners[own].reshape(-1, 3), uvs[own].reshape(-1, 2), axis, period)
    model, surplus = sources.main, _shrunk(alpha - drawn, BLOCK)
    if model and any(cuts_out(node) for each in model.materials() for node in used_nodes(each, model.engine)):
        surplus = surplus.clip(0) if alpha.any() else surplus
    error = float(abs(surplus).sum() / (_shrunk(drawn, BLOCK).sum() + 1))
    return at_most(
        "cards", "their coverage differs from that of the blades that they stand for by a share of", error, 0.3
    )


def _draw(drawn: Array, blades: Array, points: Array, uvs: Array, axis: int, period: float) -> None:
    """Into the texels of one card, which are found from its corners' places and UVs."""
    rows, columns = drawn.shape
    first, end = (
        int(np.clip(each, 0, rows)) for each in ((1 - uvs[:, 1].max()) * rows, (1 - uvs[:, 1].min()) * rows + 2)
    )
    us, vs = (
        (np.arange(columns * FINER) + 0.5) / FINER / columns,
        1 - (np.arange(first * FINER, end * FINER) + 0.5) / FINER / rows,
    )
    xs, ys = (
        np.polyval(np.polyfit(uvs[:, k], points[:, along], 1), each) for k, along, each in ((0, axis, us), (1, 2, vs))
    )
    shifts = np.array(sorted({-period, 0.0, period}))[:, None]
    axes = np.tile(np.eye(3)[[axis, 2, 1 - axis]], (len(shifts), 1, 1))
    views = Views(Sphere(np.zeros(3), 1.0), axes, xs + shifts, ys + 0 * shifts)
    drawn[first:end] += _shrunk(silhouettes(blades, views).any(axis=0), FINER)


def _shrunk(picture: Array, factor: int) -> Array:
    return picture.reshape(len(picture) // factor, factor, -1, factor).mean(axis=(1, 3))
