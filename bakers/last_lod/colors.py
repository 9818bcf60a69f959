"""How wrong a shape's colours would look, because its maps show the source from straight ahead only."""

import numpy as np

from ...core.arrays import Array
from ...core.channels import ALPHA_CUT, Channel
from ...core.mesh import Mesh
from ...core.raster import nearest_triangles, projection
from ...core.rays import Rays
from ...core.texture import to_srgb
from ...core.views import Views, spread_directions
from ..common.fitting.cage import rays_onto, sampled
from ..common.fitting.cells import Cells
from ..common.fitting.texels import Points, barycentric

VIEWS, SIDE = 12, 28


def color_errors(meshes: list[Mesh], source: Array, cells: Cells) -> Array:
    """For each, the mean difference in sRGB from the source, where both show, in views from all round."""
    views = Views.around(source.reshape(-1, 3), spread_directions(VIEWS), SIDE)
    seen, samples = [_seen(mesh, views) for mesh in meshes], sampled(source)
    straight = views.rays(*np.indices(views.shape).reshape(3, -1))
    bundles = [Rays(straight.origins, straight.directions, 0 * straight.across)]
    bundles += [rays_onto(points, samples, 0.0) for points, _ in seen]
    truth, *found = cells.shoot(bundles, 1, [0] * len(bundles))
    errors = []
    for (_, pixels), hits in zip(seen, found, strict=True):
        both = (hits.coverage > ALPHA_CUT) & (truth.coverage[pixels] > ALPHA_CUT)
        gaps = to_srgb(hits.values[Channel.COLOR][both]) - to_srgb(truth.values[Channel.COLOR][pixels[both]])
        errors.append(np.abs(gaps).sum() / max(gaps.size, 1))
    return np.array(errors)


def _seen(mesh: Mesh, views: Views) -> tuple[Points, Array]:
    """The points that the views show, and their flat places in the pictures."""
    corners, (matrices, offsets) = mesh.positions[mesh.triangles], projection(views)
    nearest = nearest_triangles(corners, views)[1]
    view, row, column = np.nonzero(nearest >= 0)
    flat = np.einsum("vij,tcj->vtci", matrices[:, :2], corners) + offsets[:, None, None, :2]
    triangle = nearest[view, row, column]
    shares = barycentric(flat.reshape(-1, 3, 2), view * len(corners) + triangle, np.stack([column, row], axis=1))
    return Points(mesh, triangle, shares), np.flatnonzero(nearest >= 0)
