"""Holds the runtime shader's shadow against the mesh's own, under suns and in poses that the fit has not seen."""

import numpy as np

from ...core.arrays import Array
from ...core.deforming import posed_points
from ...core.mesh import Mesh
from ...core.views import spread_directions
from ...shading.backends.arrays import evaluate
from .meshes import proxy_of
from .sampling import sampled
from .shader import shaders_for, values_of
from .shapes import Capsules
from .subject import skin_of, trial_poses

SUNS, POINTS, LOWEST_SUN = 12, 10_000, np.sin(np.radians(10))
BEND, UNSEEN = 45.0, range(1000, 1003)


def matches(mesh: Mesh, capsules: Capsules) -> tuple[float, float | None]:
    """The shadows' IoU at rest, and in poses if it has bones."""
    skin, suns = skin_of(mesh), spread_directions(SUNS, LOWEST_SUN, 1.0, 0.7)
    poses = trial_poses(skin, BEND, UNSEEN)
    posed = [
        shadow_iou(mesh, posed_points(mesh, pose), capsules.posed(pose), suns[at :: len(poses)])
        for at, pose in enumerate(poses)
    ]
    return shadow_iou(mesh, mesh.positions, capsules, suns), float(np.mean(posed)) if posed else None


def shadow_iou(mesh: Mesh, positions: Array, capsules: Capsules, suns: Array) -> float:
    """On a wall behind the model, under a sun of no size. The points gather round both shadows."""
    proxy = proxy_of(capsules, skin_of(mesh))
    both = np.concatenate([positions[mesh.triangles], proxy.positions[proxy.triangles]])
    # About their middle and at a size of 1, since the shader has only single floats.
    low, high = both.min(axis=(0, 1)), both.max(axis=(0, 1))
    center, size = (low + high) / 2, float(np.linalg.norm(high - low)) / 2
    small = (both - center) / size
    found = sampled(small[: len(mesh.triangles)], small, suns, POINTS, np.random.default_rng(0))
    values = values_of(Capsules((capsules.ends - center) / size, capsules.radii / size, capsules.bones))
    to_light = np.repeat(suns, POINTS, axis=0)
    wall = (found.points @ found.axes).reshape(-1, 3) - 1.5 * to_light
    given = values | {"point": wall, "to_light": to_light, "light_angle": 0.0}
    is_dark = evaluate(shaders_for(len(capsules.radii)).shadow, given)["result"].reshape(len(suns), -1) < 0.5
    shared, either = ((found.areas * each).sum(axis=1) for each in (is_dark & found.is_dark, is_dark | found.is_dark))
    return float(np.mean(shared[either > 0] / either[either > 0])) if either.any() else 0.0
