"""The sample character's head, eyes, lashes and mouth, and their paint. Heights count from the head's centre."""

from dataclasses import replace
from typing import Any

import numpy as np

from bakehouse.core.arrays import Array
from sample_blends.patches import Patch, both_sides, spline

CENTER = np.array([0.0, 0.0, 0.84])
# From the crown to the chin: a level's height, half width, half depth, and how far forward its middle lies.
LEVELS = spline(
    [
        (0.205, 0.0, 0.0, 0.0),
        (0.187, 0.088, 0.085, 0.0),
        (0.135, 0.158, 0.151, 0.0),
        (0.06, 0.194, 0.183, 0.0),
        (-0.02, 0.2, 0.186, 0.0),
        (-0.09, 0.193, 0.172, 0.012),
        (-0.145, 0.158, 0.14, 0.034),
        (-0.181, 0.088, 0.09, 0.058),
        (-0.197, 0.0, 0.0, 0.085),
    ],
    400,
)
SQUARENESS = 2.35
"""The exponent of the face's outline from above. More than 2 flattens it."""
EYE, EYE_RADII = np.array([0.088, -0.045]), np.array([0.047, 0.05])
FACE_PLACE = (0.01, 0.99, 0.58, 0.48)
EYE_PLACES = ((0.61, 0.99, 0.18, 0.18), (0.81, 0.99, 0.18, 0.18))
SKIN, BLUSH = (1.0, 0.87, 0.78), (1.0, 0.62, 0.6)
"""Paint is sRGB."""


def _level(z: Array) -> list[Array]:
    return [np.interp(-z, -LEVELS[:, 0], each) for each in LEVELS.T[1:]]


def _relief(x: Array, z: Array) -> Array:
    """How far the nose and the cheeks stand out, and the eyes sink in."""

    def bump(at_x: float, at_z: float, width: Any, height: Any) -> Array:
        return np.exp(-(((abs(x) - at_x) / width) ** 2) - ((z - at_z) / height) ** 2)

    nose = bump(0, -0.094, 0.0135, np.where(z > -0.094, 0.03, 0.012))
    return 0.019 * nose + 0.007 * bump(0.1, -0.115, 0.05, 0.035) - 0.005 * bump(*EYE, 0.05, 0.04)


def on_face(x: Array, z: Array, lift: float) -> Array:
    """The points that lie this far in front of the skin."""
    width, depth, forward = _level(z)
    y = forward + depth * (1 - abs(x / width) ** SQUARENESS) ** (1 / SQUARENESS) + _relief(x, z) + lift
    return np.stack(np.broadcast_arrays(x, -y, z), axis=-1) + CENTER


def head_points(across: Array, down: Array) -> Array:
    """At shares of its patch, which gives most of its room to the face."""
    side = 2 * across - 1
    turn = np.pi * (0.2 * side + 0.8 * side * abs(side) ** 1.7)
    stations = spline([0, 0.26, 0.46, 0.56, 0.625, 0.69, 0.81, 1], down) * (len(LEVELS) - 1)
    z, width, depth, forward = (np.interp(stations, np.arange(len(LEVELS)), each) for each in LEVELS.T)
    power = np.where(np.cos(turn) > 0, SQUARENESS, 2.0)
    reach = (abs(np.sin(turn)) ** power + abs(np.cos(turn)) ** power) ** (-1 / power)
    x = width * reach * np.sin(turn)
    y = forward + depth * reach * np.cos(turn) + _relief(x, z) * np.clip(4 * np.cos(turn), 0, 1) * (width > 0)
    return np.stack(np.broadcast_arrays(x, -y, z), axis=-1) + CENTER


def head() -> list[Patch]:
    return [Patch("Face", head_points(np.linspace(0, 1, 49), np.linspace(0, 1, 37)[:, None]), place=FACE_PLACE)]


def _lids(across: Array) -> tuple[Array, Array, Array]:
    """From the inner corner at -1 to the outer at 1: the heights of the upper lid, the lower, and both when shut."""
    rounded = np.maximum(1 - abs(across) ** 2.6, 0)
    return (
        0.05 * across + rounded ** (1 / 2.3) * 0.95,
        0.05 * across - rounded ** (1 / 2.8),
        0.3 * across**2 - 0.45,
    )


def _at_eye(material: str, across: Array, opened: Array, shut: Array, lift: float) -> Patch:
    x = EYE[0] + across * EYE_RADII[0]
    points, blink = (on_face(x, EYE[1] + up * EYE_RADII[1], lift) for up in (opened, shut))
    return Patch(material, points, blink=blink)


def eyes() -> list[Patch]:
    across, down = np.sin(np.linspace(-1, 1, 15) * np.pi / 2), np.linspace(0, 1, 7)[:, None]
    upper, lower, shut = _lids(across)
    opened = upper + (lower - upper) * down
    pair = both_sides(_at_eye("Eyes", across, opened, shut + 0.02 * (opened - 0.05 * across), 0.0015))
    return [replace(patch, place=place) for patch, place in zip(pair, EYE_PLACES, strict=True)]


def eye_uvs(patch: Patch) -> Array:
    """Straight from the front, so that the iris stays round."""
    assert patch.place
    (left, top, side, _), points = patch.place, (patch.points - CENTER).reshape(-1, 3)[:, ::2]
    about = (points - EYE * (np.sign(points[0, 0]), 1)) / EYE_RADII[1]
    return np.array([left + side / 2, top - side / 2]) + about * side / 2.1


def _stroke(keys: Any, count: int) -> tuple[Array, Array]:
    """A brush stroke from left to right, through keys of (x, z, half width): the x and z of its two edges."""
    path = spline(keys, count)
    along = np.gradient(path[:, :2], axis=0)
    aside = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True) * path[:, 2:]
    edges = np.stack([path[:, :2] + aside, path[:, :2] - aside])
    return edges[..., 0], edges[..., 1]


def _lash(keys: Any, count: int, lift: float) -> Patch:
    across, up = _stroke(keys, count)
    middle = up.mean(axis=0)
    shut = _lids(across.clip(-1.1, 1.1))[2] + (up - middle) * 0.7
    return _at_eye("Lashes", across, up, shut, lift)


def lashes() -> list[Patch]:
    upper = [(-1.03, 0.2, 0), (-0.8, 0.66, 0.07), (-0.3, 0.96, 0.11), (0.35, 0.98, 0.13), (0.85, 0.66, 0.14)]
    brow = _stroke([(0.05, 0.034, 0), (0.075, 0.044, 0.003), (0.105, 0.044, 0.003), (0.132, 0.032, 0)], 9)
    return both_sides(
        _lash([*upper, (1.03, 0.15, 0.07), (0.98, -0.25, 0)], 22, 0.003),
        _lash([(0.75, 0.66, 0.12), (1.05, 0.6, 0.08), (1.3, 0.72, 0)], 5, 0.0035),
        _lash([(0.5, 0.88, 0.1), (0.8, 0.92, 0.06), (1.02, 1.1, 0)], 5, 0.004),
        _lash([(-0.35, -1.0, 0), (0.05, -1.0, 0.025), (0.45, -0.93, 0.03), (0.75, -0.76, 0)], 8, 0.003),
        Patch("Lashes", on_face(*brow, 0.002)),
    )


def mouth() -> list[Patch]:
    across, down = np.sin(np.linspace(-1, 1, 11) * np.pi / 2), np.linspace(0, 1, 4)[:, None]
    z = -0.132 + 0.004 * across**2 - 0.02 * down * np.sqrt(1 - across**2)
    return [Patch("Mouth", on_face(0.021 * across, z, 0.0012))]


def _blended(under: Any, over: Any, share: Array) -> Array:
    return under + (np.array(over) - under) * np.clip(share, 0, 1)[..., None]


def place_shares(place: tuple[float, ...], size: int) -> tuple[Array, Array]:
    """How far across and down a place each texel of the whole map is."""
    (left, top, width, height), at = place, (np.arange(size) + 0.5) / size
    return (at - left) / width, ((top - 1 + at) / height)[:, None]


def face_paint(size: int) -> Array:
    x, y, z = np.moveaxis(head_points(*(each.clip(0, 1) for each in place_shares(FACE_PLACE, size))) - CENTER, -1, 0)
    cheeks = np.exp(-(((abs(x) - 0.118) / 0.036) ** 2) - ((z + 0.113) / 0.018) ** 2)
    tip = np.exp(-((x / 0.008) ** 2) - ((z + 0.096) / 0.006) ** 2)
    return _blended(np.array(SKIN), BLUSH, (0.75 * cheeks + 0.5 * tip) * (y < 0))


def eye_paint(size: int) -> tuple[Array, Array]:
    """The colour, and the highlights that shine over it."""
    (first, down), (second, _) = (place_shares(place, size) for place in EYE_PLACES)
    is_left = first < 1.05
    x, z = (np.where(is_left, first, second) - 0.5) * 2.1 + np.where(is_left, 0.07, -0.07), (0.5 - down) * 2.1

    def oval(at_x: float, at_z: float, width: float, height: float, blur: float = 0.03) -> Array:
        return np.clip((1 - np.hypot((x - at_x) / width, (z - at_z) / height)) * width / blur + 0.5, 0, 1)

    iris = _blended(np.array((0.07, 0.2, 0.36)), (0.13, 0.68, 0.72), 0.45 - 0.75 * z + 0 * x)
    iris = _blended(iris, (0.66, 0.98, 0.86), oval(0, -0.62, 0.42, 0.26, 0.25) * 0.9)
    iris = _blended(iris, (0.04, 0.1, 0.22), np.maximum(oval(0, 0.06, 0.29, 0.42), 1 - oval(0, 0, 0.63, 0.88, 0.08)))
    is_near = np.maximum(abs(x), abs(z)) < 1.15
    white = _blended(np.array((1.0, 0.99, 0.98)), (0.76, 0.76, 0.88), (z + 0.3 * x**2 - 0.5) * 8 * is_near)
    shine = np.maximum(oval(-0.27, 0.42, 0.2, 0.19), oval(0.33, -0.36, 0.09, 0.09))
    return _blended(white, iris, oval(0, 0, 0.7, 0.95)), shine[..., None]
