"""Holds the flow that the shader reads against the curves and the obstacles themselves, and looks for a pulse."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.blurring import blurred
from ...core.distance import distances
from ...core.findings import Finding, at_most
from ...core.progress import Progress
from ..common.recorded import texels_are
from ..common.winds.comparing import differences
from ..declaration import Sources
from ..stored import Stored
from .bake import baked_on
from .lines import points_along, texels_under
from .pulse import pulse_of
from .reading import velocities
from .stage import Stage, stage_of

PULSE, HEADING, THROUGH = 0.1, 30.0, 0.25


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    stage = stage_of(sources, stored.settings)
    wanted = baked_on(stage, stored.settings, stored.seed, Progress())
    yield from (found := list(differences(stored, wanted)))
    yield texels_are(stored, wanted.textures, steps=3, share=0.001)
    flow = stored.baked.textures["flow"].pixels
    if not found[0].passed or flow.shape != wanted.textures["flow"].pixels.shape:
        return
    velocity = velocities(stored)
    yield at_most(
        "heading", "the flow's median angle to what is drawn, in degrees, is", _heading(velocity, stage), HEADING
    )
    if stage.solid.any():
        yield at_most("obstacles", "the share of the flow that runs into them is", _through(velocity, stage), THROUGH)
    swing = pulse_of(stored.sampler("pattern")).contrast
    yield at_most("pulse", "through a cycle, the contrast varies by the share", swing, PULSE)


def _heading(velocity: Array, stage: Stage) -> float:
    """Against the curves' own pieces, or with none against the wind, in the half that is clearest of obstacles."""
    which, points = points_along(stage.guides.pieces.ends, stage.area)
    if len(which):
        ways = np.diff(stage.guides.pieces.ends[which], axis=1)[:, 0] * stage.guides.speeds[which, None]
        at, drawn = texels_under(points, stage.area), ways[:, 0] + 1j * ways[:, 1]
    else:
        at, drawn = tuple(np.indices(velocity.shape).reshape(2, -1)), np.array(stage.wind)
    clearance, turns = np.minimum(distances(stage.solid)[at], 1e9), velocity[at] * drawn.conj()
    is_judged = (clearance >= np.median(clearance)) & (turns != 0)
    return float(np.degrees(np.median(abs(np.angle(turns[is_judged]))))) if is_judged.any() else 0.0


def _through(velocity: Array, stage: Stage) -> float:
    """What crosses the outlines of all that is solid, over what would if it went on as it is drawn."""
    down, across = np.gradient(blurred(stage.solid.astype(np.float32), 1.0))
    edges = (across - 1j * down).conj()
    # Where the drawn flow runs along the banks already, little is left to take away.
    unhindered = abs((stage.drawn * edges).real).sum() + 0.1 * abs(stage.drawn * edges).sum()
    return float(abs((velocity * edges).real).sum() / max(unhindered, 1e-9))
