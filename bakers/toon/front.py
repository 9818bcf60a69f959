"""The head from straight ahead: where the fringe hangs before the face, and where the eyes shine and sink in."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.distance import distances, signed_distances
from ...core.mesh import Mesh
from ...core.raster import depth_maps, nearest_triangles
from ...core.sphere import Sphere
from ...core.tangents import uv_areas
from ...core.texture import to_bytes, to_srgb
from ...core.views import Views
from ..common.characters.probing import Prober
from ..common.characters.roles import Role
from ..common.fitting.texels import Points, barycentric

SIZE = 384
MARGIN = 1.25
SPREAD = 18.0
"""In texels: how far apart a distance's 0 and 1 lie."""
GAPS = (0.025, 0.055)
"""The least and the most that the fringe is taken to hang off the face, in the map's widths."""
GLINTS = ((-0.36, -0.38, 0.3), (0.38, 0.42, 0.14))
"""Each one's middle, from the iris's and with Y down, and its radius. All in the iris's radii."""


class Front(NamedTuple):
    pixels: Array
    fringe_gap: float
    """In the map's widths. 0 where no hair hangs before the face."""
    eye_span: Array
    """An iris's radius, in the U and the V of the eyes' texture."""
    eyes: int


NO_FRONT = Front(np.zeros((4, 4, 3), np.uint8), 0.0, np.zeros(2), 0)


@dataclass(frozen=True)
class Head:
    mesh: Mesh
    roles: Array
    views: Views

    def corners(self, *roles: Role) -> Array:
        return self.mesh.positions[self.mesh.triangles[np.isin(self.roles, roles)]]

    def projected(self, points: Array) -> Array:
        """Into the map, with V down."""
        sphere = self.views.sphere
        return (points - sphere.center) @ self.views.axes[0, :2].T / (2 * sphere.radius) * (1, -1) + 0.5

    @cached_property
    def uvs(self) -> Array:
        """Of every corner. Those that are not of the face or the eyes lie in the map's corner."""
        is_shown = np.isin(self.roles, (Role.FACE, Role.EYE, Role.LINE))[:, None, None]
        return np.where(is_shown, self.projected(self.mesh.positions)[self.mesh.triangles], 0)


def head_of(mesh: Mesh, roles: Array, forward: Array, up: Array) -> Head | None:
    points = mesh.positions[mesh.triangles[np.isin(roles, (Role.FACE, Role.EYE))]].reshape(-1, 3)
    if not len(points):
        return None
    axes = np.stack([np.cross(up, forward), up, forward])
    low, high = (points @ axes.T).min(axis=0), (points @ axes.T).max(axis=0)
    sphere = Sphere((low + high) / 2 @ axes, max(float((high - low).max()) / 2 * MARGIN, 1e-9))
    return Head(mesh, roles, Views.filling(sphere, axes[None], SIZE))


def front_of(head: Head, prober: Prober, glint_size: float) -> Front:
    is_head = np.flatnonzero(np.isin(head.roles, (Role.FACE, Role.EYE)))
    (depths,), (nearest,) = nearest_triangles(head.corners(Role.FACE, Role.EYE), head.views)
    covered, gap = _fringe(head, depths, prober)
    shown = np.where(nearest >= 0, is_head[nearest], -1)
    glints, bowls, spans = np.zeros((SIZE, SIZE)), np.zeros((SIZE, SIZE)), []
    for side in _sides((shown >= 0) & (head.roles[shown] == Role.EYE)):
        eye = _Eye(head, shown, side, prober)
        glints, bowls = np.maximum(glints, eye.glints(glint_size)), np.maximum(bowls, eye.bowl())
        spans.append(eye.span())
    pixels = to_bytes(np.dstack([_soft_edged(covered), glints, bowls]))
    return Front(pixels, gap, np.array(spans).min(axis=0) if spans else np.zeros(2), len(spans))


def _fringe(head: Head, skin: Array, prober: Prober) -> tuple[Array, float]:
    """Rays tell where a card of hair is cut out."""
    views, is_face = head.views, np.isfinite(skin)
    if not (head.roles == Role.HAIR).any() or not (head.roles == Role.FACE).any():
        return np.zeros(skin.shape, bool), 0.0
    behind = np.where(is_face, skin, 0) + views.pixel / 2
    hair = depth_maps(head.corners(Role.HAIR), views)[0]
    rows, columns = np.nonzero(hair > behind)
    hits = (prober.first_hits(views.rays(np.zeros_like(rows), rows, columns)) - views.sphere.center) @ views.axes[0, 2]
    covered = np.zeros(skin.shape, bool)
    covered[rows, columns] = hits > behind[rows, columns]
    edge = covered & is_face & (distances(is_face & ~covered) < SPREAD)
    if not edge.any():
        return np.zeros(skin.shape, bool), 0.0
    return covered, float(np.clip(np.median(hair[edge] - skin[edge]) / (2 * views.sphere.radius), *GAPS))


def _soft_edged(mask: Array) -> Array:
    """One half at the mask's edge, and more inside. The blur takes the texels' steps out of that edge."""
    values = np.pad((0.5 - signed_distances(mask) / SPREAD).clip(0, 1), 1, mode="edge")
    rows = values[:-2] + values[1:-1] + values[2:]
    return (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9


def _sides(is_eye: Array) -> list[Array]:
    """One mask for each run of columns that shows an eye."""
    is_used = is_eye.any(axis=0)
    runs = np.cumsum(np.diff(is_used, prepend=False) & is_used) * is_used
    counts = np.bincount(runs, is_eye.sum(axis=0))
    return [is_eye & (runs == run) for run in np.flatnonzero(counts > max(0.2 * counts.max(), 8))]


class _Eye:
    def __init__(self, head: Head, shown: Array, mask: Array, prober: Prober) -> None:
        self.head, self.mask, self.triangles = head, mask, shown[mask]
        places = np.argwhere(mask)[:, ::-1] + 0.5
        shares = barycentric(head.uvs, self.triangles, places / SIZE)
        self.points = Points(head.mesh, self.triangles, shares.astype(np.float32))
        self.probed = prober.at(self.points)
        self.is_white = to_srgb(self.probed.color).min(axis=1) > 0.62
        is_iris = ~self.is_white & self.probed.is_there
        iris = places[is_iris] if is_iris.sum() > 8 else places
        self.radii = np.maximum(2 * iris.std(axis=0), 1.0)
        self.offsets = (np.dstack(list(np.indices(mask.shape)[::-1])) + 0.5 - iris.mean(axis=0)) / self.radii

    def glints(self, size: float) -> Array:
        """The artist's, where the material glows in spots; none where they are painted in; or else two round ones."""
        glows = np.zeros_like(self.mask)
        glows[self.mask] = (self.probed.emission.min(axis=1) > 0.4) & self.probed.is_there
        is_inner = np.linalg.norm(self.offsets[self.mask], axis=1) < 0.75
        if not size or 0.02 * is_inner.sum() < (self.is_white & is_inner).sum() < 0.5 * is_inner.sum():
            return np.zeros(self.mask.shape)
        if 0 < glows.sum() < 0.25 * self.mask.sum():
            return _soft_edged(glows)
        radius = float(np.sqrt(self.radii.prod()))
        apart = [np.linalg.norm((self.offsets - (x, y)) * self.radii, axis=2) - r * size * radius for x, y, r in GLINTS]
        return (0.5 - np.min(apart, axis=0) / SPREAD).clip(0, 1)

    def bowl(self) -> Array:
        """It rises to the eye's edge, so that no read leaves the eye's island."""
        dish = 1 - np.square(self.offsets).sum(axis=2) / 1.3**2
        return np.minimum(dish, distances(~self.mask) / (0.8 * self.radii.min())).clip(0, 1)

    def span(self) -> Array:
        """Zero unless the iris is one picture. On a palette, a shifted read would find another colour."""
        mesh = self.head.mesh
        if not mesh.uvs or not self._is_flat(self.points.between(next(iter(mesh.uvs.values())))):
            return np.zeros(2)
        uv, corners = next(iter(mesh.uvs.values()))[self.triangles], mesh.positions[mesh.triangles[self.triangles]]
        steps, edges = uv[:, 1:] - uv[:, :1], corners[:, 1:] - corners[:, :1]
        along = [edges[:, 0] * steps[:, 1, [axis]] - edges[:, 1] * steps[:, 0, [axis]] for axis in (1, 0)]
        per_metre = np.abs(2 * uv_areas(uv)) / np.maximum(np.linalg.norm(along, axis=2), 1e-20)
        return np.median(per_metre, axis=1) * self.radii.min() * self.head.views.pixel

    def _is_flat(self, uvs: Array) -> bool:
        """Whether they follow the place on the iris, as a picture's do."""
        places = self.offsets[self.mask]
        is_inner = np.linalg.norm(places, axis=1) < 1
        terms, inner = np.hstack([places, np.ones((len(places), 1))])[is_inner], uvs[is_inner].astype(np.float64)
        if len(inner) < 8:
            return False
        fit = np.linalg.lstsq(terms, inner, rcond=None)[0]
        return bool(np.abs(terms @ fit - inner).mean() < 0.1 * np.linalg.svd(fit[:2], compute_uv=False).min())
