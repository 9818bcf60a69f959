"""4x4 matrices that put things in their place."""

import numpy as np

from .arrays import Array, dots, normalized


def placed(place: Array | tuple[float, ...], turn: float = 0.0, scale: float | tuple[float, ...] = 1.0) -> Array:
    """Scaled, then turned about Z, then moved."""
    matrix = np.eye(4)
    matrix[:2, :2] = [[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]
    matrix[:3, :3] *= scale
    matrix[:3, 3] = place
    return matrix


def tilted(angle: float) -> Array:
    """Turned about X, so that a camera at -Y looks down on it by this angle."""
    matrix = np.eye(4)
    matrix[1:3, 1:3] = placed((0, 0, 0), angle)[:2, :2]
    return matrix


def looking_down(angle: float) -> Array:
    """Right, up, and towards a camera at -Y that looks down by this angle."""
    return np.array([[1, 0, 0], [0, np.sin(angle), np.cos(angle)], [0, -np.cos(angle), np.sin(angle)]])


def beside(points: Array, bearing: float) -> Array:
    """The pose that moves these points clear of where they are."""
    heading = np.array([np.cos(bearing), np.sin(bearing), 0])
    return placed(heading * (np.ptp(points @ heading) + 0.15 * np.ptp(points, axis=0).max()))


def placed_points(points: Array, matrices: Array) -> Array:
    """(copies, points, 3), by (copies, 4, 4) matrices."""
    return points @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]


def placed_normals(normals: Array, linear: Array) -> Array:
    """(copies, normals, 3), by (copies, 3, 3) matrices. A mirrored copy's still point outwards."""
    # The cofactors are the inverse transpose, and exist for a flattened object too.
    cofactors = np.cross(np.roll(linear, -1, axis=1), np.roll(linear, -2, axis=1))
    cofactors *= np.where(np.linalg.det(linear) < 0, -1, 1)[:, None, None]
    turned = normalized(normals @ cofactors.transpose(0, 2, 1)).astype(np.float32)
    turned[dots(turned, turned) < 0.5] = (0, 0, 1)  # A face with no area may have none, and a file must.
    return turned
