"""Strips of quads along a curve: blades, stalks and petals."""

import numpy as np

from ...core.arrays import Array


def ribbon(spine: Array, widths: Array, across: Array) -> tuple[Array, Array, Array]:
    """Its points, two for each of the spine's; its quads; and each point's UV, with V along it."""
    rows = len(spine)
    points = spine[:, None] + np.reshape(across, (-1, 1, 3)) * widths[:, None, None] * [[-0.5], [0.5]]
    uvs = np.stack([np.tile([0.0, 1.0], rows), np.repeat(np.linspace(0, 1, rows), 2)], axis=1)
    return points.reshape(-1, 3), 2 * np.arange(rows - 1)[:, None] + [0, 1, 3, 2], uvs


def arch(length: float, start: float, curl: float, shares: Array) -> Array:
    """Points at shares of a stem that leaves the origin at an angle from upright, and bends ever more towards +X."""
    fine = np.linspace(0, 1, 33)
    angles = start + curl * ((fine[1:] + fine[:-1]) / 2) ** 1.6
    x, z = (np.interp(shares, fine, np.append(0, np.cumsum(each(angles))) * length / 32) for each in (np.sin, np.cos))
    return np.stack([x, 0 * x, z], axis=1)
