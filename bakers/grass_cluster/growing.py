"""One mesh from shapes and the way that each blade stands. Its triangles are in the order of the blades' ranks."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, blocks, dots, in_threads, normalized
from ...core.baked import Point
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.raster import runs
from ...core.vertex_data import Coordinates
from .stand import Stand
from .stock import Stock

MOST_TRIANGLES = 10_000_000
DATA_UVS = 5
"""The channels that the blades' ten numbers fill."""
TRIANGLES_AT_ONCE = 1 << 15
DOME = 0.8
"""How far a clump's normal tips outward at its rim, as a tangent."""
TIP_TURN = 1.4
"""A blade that is bent into a curve turns its surface farther than its chord."""
VertexData = dict[str, Array | Point | Coordinates]


def require_triangles(count: int) -> None:
    if count > MOST_TRIANGLES:
        raise InputError(
            f"That would be {count:,} triangles, and the limit is {MOST_TRIANGLES:,}. Use fewer or simpler blades."
        )


def grown(stock: Stock, stand: Stand, spacing: float, soften: float) -> tuple[Mesh, VertexData]:
    """`spacing` is that of the clumps."""
    vertex_counts, counts = (np.diff(each)[stand.shapes] for each in (stock.vertex_starts, stock.triangle_starts))
    vertex_starts, starts = (np.append(0, np.cumsum(each)) for each in (vertex_counts, counts))
    total, blades = int(starts[-1]), len(counts)

    def at_corners(*shape: int) -> Array:
        return np.empty((total, 3, *shape), np.float32)

    positions = np.empty((vertex_starts[-1], 3), np.float32)
    triangles, slots = np.empty((total, 3), np.int32), np.empty(total, np.int32)
    normals, spreads, sway, colors = at_corners(3), at_corners(3), at_corners(), at_corners(4)
    (tinted_name, first_colors), *others = stock.colors.items()
    uvs, originals = {name: at_corners(2) for name in stock.uvs}, {name: at_corners(4) for name, _ in others}

    def grow(block: slice) -> None:
        some = Stand(*(each[block] for each in stand))
        firsts, faces = vertex_starts[block], slice(starts[block.start], starts[block.stop])
        _, points = runs(stock.vertex_starts[some.shapes], vertex_counts[block])
        owners, copied = runs(stock.triangle_starts[some.shapes], counts[block])
        shifts = firsts - firsts[0] - stock.vertex_starts[some.shapes]
        corners = stock.triangles.take(copied, axis=0) + shifts[owners, None]

        def each_vertex(values: Array) -> Array:
            return np.repeat(
                values.astype(np.complex64 if values.dtype.kind == "c" else np.float32), vertex_counts[block], axis=0
            )

        posed, turned, spread = _posed(stock, points, some, each_vertex)
        positions[firsts[0] : firsts[0] + len(posed)] = posed
        triangles[faces], slots[faces] = corners + firsts[0], stock.slots[copied]
        if soften:
            turned = _softened(turned, (posed - each_vertex(some.middles)) / spacing, each_vertex(some.slopes), soften)
        tinted = first_colors.take(points, axis=0) * each_vertex(np.insert(some.tints, 3, 1, axis=1))
        for whole, values in ((normals, turned), (spreads, spread), (sway, stock.sway[points]), (colors, tinted)):
            values.take(corners, axis=0, out=whole[faces], mode="clip")
        for name, whole in uvs.items():
            stock.uvs[name].take(copied, axis=0, out=whole[faces], mode="clip")
        for name, whole in originals.items():
            stock.colors[name].take(points[corners], axis=0, out=whole[faces], mode="clip")

    in_threads(grow, blocks(blades, max(TRIANGLES_AT_ONCE * blades // total, 1)))

    def per_blade(values: Array) -> Array:
        repeated = np.repeat(values.astype(np.float32), counts, axis=0)[:, None]
        return np.broadcast_to(repeated, (total, 3, *values.shape[1:]))

    data = {
        "pivot": Point(per_blade(stand.roots)),
        "sway": sway,
        "random": per_blade(stand.phases),
        "clump": per_blade(stand.clumps),
        "rank": per_blade((np.arange(blades) + 0.5) / blades),
        "spread": Point(spreads),
    }
    return Mesh(positions, triangles, uvs, normals, {tinted_name: colors, **originals}, stock.materials, slots), data


def _posed(stock: Stock, points: Array, stand: Stand, each_vertex: Callable[[Array], Array]) -> list[Array]:
    """Positions, normals and spreads. Each blade is turned so that it leans along +X, bent, and turned back."""
    toward = np.exp(1j * np.angle(stand.leans))
    into, back = each_vertex(np.exp(1j * stand.turns) / toward), each_vertex(toward)
    angles, scales = each_vertex(abs(stand.leans)) * np.sqrt(stock.sway[points]), each_vertex(stand.scales)[:, None]

    def bent(vectors: Array, by: Array) -> Array:
        x, y, z = vectors.take(points, axis=0).T
        level, sine, cosine = (x + np.complex64(1j) * y) * into, np.sin(by), np.cos(by)
        up = z * cosine - level.real * sine
        level.real = level.real * cosine + z * sine
        level *= back
        return np.stack([level.real, level.imag, up], axis=1)

    positions = bent(stock.offsets, angles) * scales + each_vertex(stand.roots)
    return [positions, bent(stock.normals, angles * np.float32(TIP_TURN)), bent(stock.spreads, angles) * scales]


def _softened(normals: Array, outward: Array, slopes: Array, soften: float) -> Array:
    """All point upward afterwards, by which a shader can tell that an engine has turned one round on a back face."""
    outward[:, 2] = 0
    tipped = outward * (2 * DOME / np.sqrt(1 + 4 * dots(outward, outward)))[:, None]
    normals[:, 2] = abs(normals[:, 2])
    return normalized(normals * np.float32(1 - soften) + normalized(slopes + tipped) * np.float32(soften))
