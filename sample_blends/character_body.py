"""The sample character's clothes, limbs and brass, and the bones that they follow."""

from typing import Any

import numpy as np

from bakehouse.core.arrays import Array, normalized
from sample_blends.character_hair import BUNCH, MIDDLE, on_shell
from sample_blends.patches import Patch, ball, both_sides, lathe, spline, tube

SHOULDER, ELBOW, WRIST = np.array([(0.06, 0, 0.595), (0.145, -0.005, 0.515), (0.215, -0.03, 0.445)])
HAND = WRIST + (WRIST - ELBOW) * 0.27
HIP, KNEE, ANKLE = np.array([(0.055, 0, 0.35), (0.058, 0, 0.2), (0.06, 0, 0.04)])
BONES = {
    "Hips": (None, (0, 0, 0.35), (0, 0, 0.47)),
    "Spine": ("Hips", (0, 0, 0.47), (0, 0, 0.64)),
    "Head": ("Spine", (0, 0, 0.64), (0, 0, 1.05)),
    "Arm.L": ("Spine", SHOULDER, ELBOW),
    "Forearm.L": ("Arm.L", ELBOW, HAND),
    "Thigh.L": ("Hips", HIP, KNEE),
    "Shin.L": ("Thigh.L", KNEE, ANKLE),
}
"""Each one's parent, head and tail. Those of the left have twins."""
BUTTONS = ((-0.094, 0.415), (-0.12, 0.368))
FRONT, SLIM = np.array([0.0, -1.0, 0.0]), 0.84
"""The trunk's depth over its width."""


def _jointed(material: str, points: Array, upper: str, lower: str, height: float) -> Patch:
    share = np.clip(0.5 + (points[..., 2].mean(axis=1) - height) / 0.07, 0, 1)
    return Patch(material, points, {upper: share, lower: 1 - share})


def _garment(material: str, profile: Any, rows: int, folds: int = 0, fold: float = 0.0, sides: int = 32) -> Patch:
    """Round the trunk. Its folds deepen towards the hem, which they scallop."""
    points = lathe(spline(profile, rows), sides, SLIM)
    waves = np.cos(folds * np.linspace(-np.pi, np.pi, sides + 1)) * np.linspace(0, 1, rows)[:, None] ** 2
    points[..., 2] -= 1.1 * fold * waves * np.hypot(points[..., 0], points[..., 1] / SLIM) * (8 / max(folds, 8))
    points[..., :2] *= 1 + fold * waves[..., None]
    return _jointed(material, points, "Spine", "Hips", 0.47)


def _trunk() -> list[Patch]:
    coat = [(0.03, 0.635), (0.078, 0.58), (0.083, 0.48), (0.125, 0.385), (0.172, 0.305), (0.15, 0.3)]
    frill = [(0.12, 0.34), (0.168, 0.285), (0.185, 0.252), (0.12, 0.27), (0, 0.31)]
    cape = [(0.036, 0.652), (0.085, 0.632), (0.124, 0.592), (0.146, 0.55), (0.11, 0.55)]
    return [
        _garment("Skin", [(0.034, 0.69), (0.034, 0.62)], 2, sides=12),
        _garment("Coat", coat, 11, 8, 0.055, 40),
        _garment("Cloth", frill, 5, 12, 0.1, 72),
        _garment("Cloth", cape, 9, 8, 0.085, 48),
        _garment("Boots", [(0.08, 0.49), (0.089, 0.487), (0.095, 0.458), (0.085, 0.455)], 4, sides=24),
    ]


def _bow() -> list[Patch]:
    knot = np.array([0.0, -0.1, 0.603])

    def band(keys: Any, widths: Any) -> Patch:
        wide = spline(widths, 8)
        return Patch("Ribbon", tube(knot + spline(keys, 8), wide, wide * 0.42, FRONT, 8), {"Spine": 1.0})

    loop = band(
        [(0, 0, 0), (0.03, -0.002, 0.004), (0.058, 0.004, 0.006), (0.066, 0.008, 0.006)], [0.006, 0.02, 0.025, 0]
    )
    tail = band(
        [(0, 0, 0), (0.015, -0.022, -0.03), (0.03, -0.028, -0.06), (0.04, -0.026, -0.08)], [0.005, 0.012, 0.015, 0]
    )
    return [*both_sides(loop, tail), Patch("Ribbon", ball(knot + FRONT * 0.008, 0.014, 8), {"Spine": 1.0})]


def _arm() -> list[Patch]:
    def sleeve(shares: Any, radii: Any) -> Array:
        return tube(spline([SHOULDER, ELBOW, WRIST], np.array(shares)), np.array(radii), np.array(radii), FRONT, 12)

    wide = sleeve([0, 0.15, 0.35, 0.5, 0.65, 0.85], [0.024, 0.03, 0.033, 0.036, 0.04, 0.046])
    cuff = sleeve([0.8, 0.82, 0.97, 1, 1.01], [0.042, 0.05, 0.054, 0.047, 0])
    return [
        _jointed("Coat", wide, "Arm.L", "Forearm.L", ELBOW[2]),
        Patch("Cloth", cuff, {"Forearm.L": 1.0}),
        Patch("Skin", ball(HAND, (0.033, 0.028, 0.031), 12), {"Forearm.L": 1.0}),
        Patch("Skin", ball(HAND + np.array([-0.022, -0.017, -0.012]), 0.013, 8), {"Forearm.L": 1.0}),
    ]


def _leg() -> list[Patch]:
    over = ANKLE * (1, 1, 0)
    leg = lathe(spline([(0.046, 0.32), (0.04, 0.22), (0.034, 0.12)], 7), 12) + over
    boot = lathe(spline([(0.04, 0.14), (0.039, 0.085), (0.046, 0.045), (0.049, 0.012), (0.044, 0)], 9), 14)
    boot = np.concatenate([boot, boot[-1:] * 0])
    boot[..., 1] *= 1 + (boot[..., 1] < 0) * np.interp(boot[..., 2], [0.03, 0.055, 0.09], [0.75, 0.55, 0])
    fur = lathe(spline([(0.033, 0.168), (0.05, 0.16), (0.052, 0.132), (0.036, 0.122)], 6), 14) + over
    return [
        _jointed("Skin", leg, "Thigh.L", "Shin.L", KNEE[2]),
        Patch("Boots", boot + over, {"Shin.L": 1.0}),
        Patch("Cloth", fur, {"Shin.L": 1.0}),
    ]


def body() -> list[Patch]:
    return [*_trunk(), *_bow(), *both_sides(*_arm(), *_leg())]


def _star(center: Array, facing: Array, radius: float, tilt: float, bone: str) -> Patch:
    """Cut in facets, with a ridge to each point."""
    right = normalized(np.cross((0, 0, 1), facing))
    turn, reach = np.linspace(0, 2 * np.pi, 11)[:, None] + tilt, radius * np.resize([1, 0.52], 11)[:, None]
    rim = reach * (np.cos(turn) * np.cross(facing, right) - np.sin(turn) * right)
    rings = [rim * size + facing * radius * out for size, out in ((0, 0.36), (1, 0.05), (1, -0.05), (0, -0.36))]
    return Patch("Metal", center + np.array(rings), {bone: 1.0})


def brass() -> list[Patch]:
    grip, clip = HAND * (-1, 1, 1), on_shell(36, 62, 1.1)
    way = normalized(np.array([-0.62, -0.5, 1.0]))
    radii = np.array([0, 0.013, 0.007, 0.007, 0.016, 0.005])
    rod = tube(grip + way * np.array([-0.1, -0.085, -0.065, 0.115, 0.13, 0.155])[:, None], radii, radii, FRONT, 6)
    return [
        *both_sides(Patch("Metal", ball(on_shell(*BUNCH) + np.array([0.022, -0.052, 0.002]), 0.031, 16))),
        *(Patch("Metal", ball((0, y, z), (0.011, 0.007, 0.011)), {"Hips": 1.0}) for y, z in BUTTONS),
        Patch("Metal", rod, {"Forearm.R": 1.0}),
        _star(grip + way * 0.19, normalized(np.array([0.1, -1, -0.3])), 0.068, 0.4, "Forearm.R"),
        _star(clip, normalized(clip - MIDDLE), 0.042, -0.3, "Head"),
        _star(np.array([0, -0.083, 0.472]), FRONT, 0.03, 0, "Spine"),
    ]
