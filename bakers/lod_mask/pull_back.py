"""The exported levels from afar, through the runtime shader in numpy, and as hard switches would show them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...core.arrays import Array, in_threads, normalized
from ...core.baked import blender_matrix, target_matrix
from ...core.mesh import Mesh, area_vectors
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.wearing import wearing
from ...shading.backends.arrays import evaluate
from ...shading.library.thinning import ROWS, thinned
from ...shading.material import constants
from ..common.cut_outs import CutOuts
from ..common.plants.decoding import vertex_data
from ..stored import Stored
from .watching import Shrinking, Window, windows_on

VIEWS, SIDE, TURN = 10, 128, 1.0
"""Not the views that the widening was fitted in."""
DISTANCES, STEP = 17, 1.01
"""How many distances are looked at, and how much farther a frame is than the one before."""
LIGHT = normalized(np.array([0.4, -0.5, 0.75]))
PIXEL = 2 * np.tan(np.pi / 6) / 1080
"""Its width a metre away, on a screen of 1080 rows that spans 60 degrees."""


@dataclass(frozen=True)
class Distances:
    """In metres."""

    start: float
    switches: Array

    @classmethod
    def of(cls, stored: Stored) -> "Distances":
        unit, shader = stored.target.conventions.units_per_metre, stored.baked.shader
        return cls(shader["thin_start"] / unit, np.array(shader["lod_distances"]) / unit)

    def level_at(self, distance: float) -> int:
        return int(np.sum(self.switches <= distance))

    def series(self, count: int) -> Array:
        """From before the thinning to past the last switch, each the same share farther."""
        return np.geomspace(self.start / 1.1, self.switches[-1] * 1.1, count)


def dressed_levels(stored: Stored, model: Model) -> dict[str, Mesh]:
    """By role: in Blender's axes, and in the source's materials."""
    source = merged(model).mesh
    return {role: wearing(stored.mesh_in_blender(role), source) for role in stored.settings.levels}


def widest_of(stored: Stored) -> float:
    """The most that any part widens, in spreads."""
    return max(max(stored.baked.shader[row]) for row in ROWS)


class PullBack:
    """Views are orthographic and fixed, so two pictures differ only by what the levels and the shader do.

    Pictures are a list with one for each view, with 0 for the sky and a lit grey for the plant.
    """

    def __init__(self, stored: Stored, model: Model) -> None:
        self.target, self.distances, roles = stored.target, Distances.of(stored), stored.settings.levels
        meshes, data = list(dressed_levels(stored, model).values()), [vertex_data(stored, role) for role in roles]
        # All levels' triangles in one list, so that their cut-outs are sampled at once, and alike.
        mesh = _joined(meshes)
        self.cut_outs, self.corners = CutOuts(model, mesh), mesh.positions.reshape(-1, 3, 3)
        self.data = {name: np.concatenate([each[name] for each in data]) for name in ("pivot", "rank", "spread")}
        self.shades = 0.5 + 0.5 * abs(normalized(area_vectors(self.corners)) @ LIGHT)
        pivots, spread = (self.data[name] @ blender_matrix(self.target) for name in ("pivot", "spread"))
        self.data |= {name: self.data[name][:, :1].copy() for name in ("pivot", "rank")}
        self.data["position"] = (self.corners @ target_matrix(self.target)).astype(np.float32)
        self.starts = np.cumsum([0, *(len(each.triangles) for each in meshes)])
        shrinking = Shrinking(self.corners, spread, np.ascontiguousarray(pivots[:, 0]))
        self.windows = windows_on(shrinking, widest_of(stored), VIEWS, SIDE, TURN, int(self.starts[1]))
        self.inputs = constants(self.target, stored.baked.shader) | {"lod_scale": 1.0, "placement_origin": np.zeros(3)}
        self.inputs |= dict(zip(("placement_x", "placement_y", "placement_z"), np.eye(3), strict=True))
        self.hard = [self.pictures(level) for level in range(len(meshes))]

    def pictures(self, level: int, distance: float = 0.0) -> list[Array]:
        """With no distance, the level is drawn as it is stored."""
        to_target, to_blender = target_matrix(self.target), blender_matrix(self.target)

        def picture(window: Window) -> Array:
            chosen = window.triangles[slice(*np.searchsorted(window.triangles, self.starts[level : level + 2]))]
            given = {name: np.asfortranarray(each.take(chosen, axis=0)) for name, each in self.data.items()}
            given["viewer"] = distance * window.view.axes[0, 2] @ to_target
            moved = evaluate(thinned, self.inputs | given)["result"] if distance else given["position"]
            corners = (moved.reshape(-1, 3) @ to_blender).reshape(-1, 3, 3)
            return np.append(self.shades[chosen], 0)[self.cut_outs.drawn(chosen, corners, window.view)[0]]

        return in_threads(picture, self.windows)

    def masked(self, distance: float) -> list[Array]:
        return self.pictures(self.distances.level_at(distance), distance)

    def coverage(self, pictures: list[Array]) -> float:
        """Against that of the whole mesh."""
        areas = [each.pixel_area for each in self.windows]
        own, whole = (np.dot(list(map(np.count_nonzero, each)), areas) for each in (pictures, self.hard[0]))
        return float((own + 1e-30) / (whole + 1e-30))

    def change(self, first: list[Array], second: list[Array], distance: float) -> float:
        """The summed difference, in square metres, once samples are merged into a screen's pixels at that distance."""
        return sum(
            float(abs(window.in_pixels(one - other, PIXEL * distance)).sum()) * window.pixel_area
            for window, one, other in zip(self.windows, first, second, strict=True)
        )

    def worst(self) -> tuple[float, float]:
        """Over all distances: the largest error of the coverage, and the largest change from a frame to the next."""
        errors, changes = [], []
        for distance in self.distances.series(DISTANCES):
            pictures = self.masked(distance)
            errors.append(abs(self.coverage(pictures) - 1))
            changes.append(self.change(pictures, self.masked(distance * STEP), distance))
        return float(np.max(errors)), float(np.max(changes))

    def hard_change(self) -> float:
        """The largest that a switch makes with no shader. Less than a hundredth of the picture counts as that much."""
        pairs = zip(pairwise(self.hard), self.distances.switches, strict=True)
        whole = self.change(self.hard[0], [0 * each for each in self.hard[0]], 0.0)
        return max(0.01 * whole + 1e-30, *(self.change(*pair, distance) for pair, distance in pairs))


def _joined(meshes: list[Mesh]) -> Mesh:
    """As much of them as tells their cut-outs."""
    corners = np.concatenate([each.positions.take(each.triangles.ravel(), axis=0) for each in meshes])
    materials = tuple(dict.fromkeys(material for each in meshes for material in each.materials))
    slots = [np.array(list(map(materials.index, each.materials)))[each.slots] for each in meshes]
    uvs = {name: np.concatenate([each.uvs[name] for each in meshes]) for name in list(meshes[0].uvs)[:1]}
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3), uvs, materials=materials, slots=np.concatenate(slots))
