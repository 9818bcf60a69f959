"""How closely an impostor's pictures match its source's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.arrays import Array, normalized
from ...core.channels import ALPHA_CUT, Channel
from ...core.groups import group_sums
from ...core.views import Views
from ...scene.view_capture import Pictures
from .drawing import Drawing

# Together these lights tell every axis of a normal from its opposite.
LIGHTS = normalized(np.array([[1, 1, 1], [-1, -1, 1], [1, -1, -0.3], [-1, 1, -0.3]], np.float32))
AMBIENT = 0.15
PATCHES = 32
"""Lit colour is compared over this many patches a side, as the eye does, and not leaf by leaf."""


@dataclass(frozen=True)
class Look:
    """Pictures of one thing from several views. Arrays are (views, rows, columns, ...)."""

    shown: Array
    color: Array
    normal: Array

    @classmethod
    def of_source(cls, pictures: Pictures) -> Self:
        normal = normalized(pictures.dense(Channel.NORMAL))
        return cls(pictures.coverage >= ALPHA_CUT, pictures.dense(Channel.COLOR), normal)

    @classmethod
    def of_impostor(cls, drawing: Drawing, views: Views) -> Self:
        surfaces = drawing.surfaces(views)
        return cls(surfaces["alpha"] >= ALPHA_CUT, surfaces["color"], surfaces["normal"])

    def lit(self, chosen: Array) -> Array:
        """(chosen pixels, lights times 3)."""
        light = np.maximum(self.normal[chosen] @ LIGHTS.T, 0) + AMBIENT
        return (light[..., None] * self.color[chosen][:, None]).reshape(-1, 3 * len(LIGHTS))


def lit_error(look: Look, source: Look) -> float:
    """The mean difference over the source's mean brightness, where both show."""
    both = look.shown & source.shown
    (view, row, column), side = np.nonzero(both), both.shape[1]
    step = max(side // PATCHES, 1)
    patch = np.unique((view * side + row // step) * side + column // step, return_inverse=True)[1]
    first, second = (group_sums(patch, each.lit(both), len(patch)) for each in (look, source))
    # The small addition keeps a black model from dividing rounding by nothing.
    return float(abs(first - second).sum() / (second.sum() + 0.005 * both.sum() * first.shape[-1] + 1e-9))
