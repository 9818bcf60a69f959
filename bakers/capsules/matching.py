"""Holds the runtime shader's shadow against the mesh's own, under suns and in poses that the fit has not seen."""

import numpy as np

from ...core.arrays import Array
from ...core.mesh import Mesh
from ...core.raster import pixel_points, silhouette_iou, silhouettes
from ...core.views import Views, spread_directions
from ...shading.backends.arrays import evaluate
from .shader import shaders_for, values_of
from .shapes import Capsules
from .subject import posed_points, skin_of, trial_poses

SUNS, SIDE, LOWEST_SUN = 12, 96, np.sin(np.radians(10))
BEND, UNSEEN = 45.0, range(1000, 1003)


def matches(mesh: Mesh, capsules: Capsules) -> tuple[float, float | None]:
    """The shadows' IoU at rest, and in poses if it has bones."""
    skin, suns = skin_of(mesh), spread_directions(SUNS, LOWEST_SUN, 1.0, 0.7)
    poses = trial_poses(skin, BEND, UNSEEN)
    posed = [
        shadow_iou(posed_points(mesh, pose), mesh.triangles, capsules.posed(pose), suns[at :: len(poses)])
        for at, pose in enumerate(poses)
    ]
    return shadow_iou(mesh.positions, mesh.triangles, capsules, suns), float(np.mean(posed)) if posed else None


def shadow_iou(points: Array, triangles: Array, capsules: Capsules, suns: Array) -> float:
    """On a wall behind the model, under a sun of no size. The picture holds both shadows."""
    reach = capsules.ends[:, :, None] + np.vstack([np.eye(3), -np.eye(3)]) * capsules.radii[:, None, None, None]
    views = Views.tight(np.concatenate([points, reach.reshape(-1, 3)]), suns, SIDE, 0.05)
    view, row, column = np.indices(views.shape).reshape(3, -1)
    wall = pixel_points(views, view, row, column, np.full(len(view), -1.5 * views.sphere.radius))
    # About their middle and at a size of 1, since the shader has only single floats.
    center, size = views.sphere.center, views.sphere.radius
    values = values_of(Capsules((capsules.ends - center) / size, capsules.radii / size, capsules.bones))
    given = values | {"point": (wall - center) / size, "to_light": suns[view], "light_angle": 0.0}
    is_dark = evaluate(shaders_for(len(capsules.radii)).shadow, given)["result"].reshape(views.shape) < 0.5
    return silhouette_iou(is_dark, silhouettes(points[triangles], views))
