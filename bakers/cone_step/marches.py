"""The two marches. Each follows a ray from the top of the relief, at depth 0, towards its bottom, at depth 1.

Cone stepping is after Dummer (2006), Policarpo and Oliveira (2007), and Bán, Valasek, Bálint and Vad (2024).
"""

from functools import cache
from typing import Any, NamedTuple

from ...shading.functions import Function, repeat_until_done, shader
from ...shading.language import (
    Float,
    Vec2,
    Vec4,
    constant,
    floor,
    length,
    maximum,
    minimum,
    modulo,
    select,
    sqrt,
    vec2,
    vec4,
)
from .relief import Layout

APPROACH_SHARE = 0.25
"""Of the steps, the most that go on filtered reads."""
SHORTEST_LEAP = 1.5
"""In texels. Below this, a step by cells gets further for its reads."""
HASTE, HASTE_TEXELS = 6.0, 4.0
"""By its last step, a late ray adds this many cones and texels to each: to run out is a sure miss."""
NUDGE = 0.002
"""In texels. It puts a point on a cell's wall into the cell ahead."""
TINY = 1e-9


class Hit(NamedTuple):
    uv: Vec2
    depth: Float
    steps: Float
    reads: Float


class Ray(NamedTuple):
    """In texels, with whole numbers at their centres. The whole part is kept apart, so that floats stay precise."""

    base: Vec2
    start: Vec2
    speed: Vec2
    """Texels per unit of depth."""
    spread: Float
    """The same in the cone map's UV, as a length."""


class Approach(NamedTuple):
    above: Float
    """A depth at which the ray has not hit yet."""
    probe: Float
    """The depth to look at next."""
    steps: Float
    done: Float


class Walk(NamedTuple):
    above: Float
    below: Float
    """A depth at which the ray is under the surface."""
    probe: Float
    steps: Float
    done: Float


class Descent(NamedTuple):
    depth: Float
    gap: Float
    """How far the ray was above the surface at the last layer."""
    steps: Float
    done: Float


class Cell(NamedTuple):
    """The square between four texels' centres."""

    heights: Vec4
    """Top left, top right, bottom left, bottom right."""
    ratio: Float


def _either(first: Float, second: Float) -> Float:
    return maximum(first, second)


def _ray(layout: Layout, relief: Any, uv: Vec2, travel: Vec2) -> Ray:
    scale = layout.texels_per_uv(relief)
    start, speed = uv * scale - 0.5, travel * scale
    speed = vec2(*(select(abs(each) < 1e-4, 1e-4, each) for each in (speed.x, speed.y)))
    return Ray(floor(start), start - floor(start), speed, length(speed / relief.cone.size))


def _filtered(layout: Layout, relief: Any, at: Vec2, base: Vec2) -> Vec4:
    texel = layout.locate(relief, base + floor(at))
    return relief.cone.sample((texel + (at - floor(at)) + 0.5) / relief.cone.size)


def _cell(layout: Layout, relief: Any, corner: Vec2) -> Cell:
    """Each texel's ratio is the least of its nine, which include the other three. So the widest holds for all."""
    low = layout.locate(relief, corner)
    high = modulo(low + 1, relief.cone.size) if layout.wraps else low + 1
    a, b, c, d = (relief.cone.texel(at) for at in (low, vec2(high.x, low.y), vec2(low.x, high.y), high))
    root = maximum(maximum(a.y, b.y), maximum(c.y, d.y))
    return Cell(vec4(a.x, b.x, c.x, d.x), root * root)


class Crossing(NamedTuple):
    first_gap: Float
    last_gap: Float
    """How far the ray is above the surface where it enters, and where it leaves."""
    hits: Float
    hit: Float
    """How much deeper than its entry."""


@shader
def cross_cell(heights: Vec4, at: Vec2, altitude: Float, speed: Vec2, span: Float) -> Crossing:
    """Along a ray, a bilinear cell is a parabola. Solve it from the point `at` of the cell, for `span` of depth."""
    across, down = heights.y - heights.x, heights.z - heights.x
    twist = heights.w - heights.z - across
    gap = altitude - (heights.x + across * at.x + (down + twist * at.x) * at.y)
    closing = 1 + (across + twist * at.y) * speed.x + (down + twist * at.x) * speed.y
    bend = twist * speed.x * speed.y
    square = closing * closing + 4 * bend * gap
    hit = 2 * maximum(gap, 0) / maximum(sqrt(maximum(square, 0)) + closing, TINY)
    last_gap = gap - span * (closing + bend * span)
    return Crossing(gap, last_gap, _either((square > 0) * (hit < span), minimum(gap, last_gap) < 0), minimum(hit, span))


@cache
def cone_march(layout: Layout, most: int) -> Function[..., Hit]:
    """It takes at most `most` steps, whatever it is asked for."""

    @shader
    def cone_leap(state: Approach, ray: Ray, relief: layout.relief, steps: Float) -> Approach:
        """Go to where the ray leaves the cone that stands under it. One read."""
        texel = _filtered(layout, relief, ray.start + ray.speed * state.probe, ray.base)
        gap, ratio = 1 - state.probe - texel.x, texel.y * texel.y
        leap = maximum(gap, 0) * ratio / (ratio + ray.spread)
        is_near = _either(leap * length(ray.speed) < SHORTEST_LEAP, state.steps + 1.5 > steps)
        return Approach(select(gap > 0, state.probe, state.above), state.probe + leap, state.steps + 1, is_near)

    @shader
    def cone_cell_step(state: Walk, ray: Ray, relief: layout.relief, steps: Float) -> Walk:
        """Cross one cell exactly, and leap on from its far wall. From under the surface, go half way back."""
        ahead = vec2(ray.speed.x > 0, ray.speed.y > 0)
        corner = floor(ray.start + ray.speed * state.probe + (ahead * 2 - 1) * NUDGE)
        cell = _cell(layout, relief, ray.base + corner)
        near, far = ((corner + wall - ray.start) / ray.speed for wall in (1 - ahead, ahead))
        enters = maximum(minimum(maximum(near.x, near.y), state.probe), state.above)
        leaves = maximum(minimum(minimum(far.x, far.y), 1), enters)
        at = ray.start + ray.speed * enters - corner
        crossing = cross_cell(cell.heights, at, 1 - enters, ray.speed, leaves - enters)

        texel = 1 / length(ray.speed)
        is_under = (crossing.first_gap < 0) * ((enters - state.above) > texel * (2 * NUDGE))
        has_hit = (1 - is_under) * _either(crossing.hits, leaves > 1 - 1e-6)
        lateness = (state.steps / steps) * (state.steps / steps)
        haste = lateness * lateness
        leap = maximum(crossing.last_gap, 0) * cell.ratio / (cell.ratio + ray.spread)
        onward = minimum(leaves + leap + haste * (leap * HASTE + texel * HASTE_TEXELS), 1)
        above, below = select(is_under, state.above, leaves), select(is_under, enters, state.below)
        probe = select(has_hit, enters + crossing.hit, minimum(onward + is_under, (above + below) * 0.5))
        return Walk(above, below, probe, state.steps + 1, _either(has_hit, state.steps + 1.5 > steps))

    @shader
    def cone_step(uv: Vec2, travel: Vec2, relief: layout.relief, steps: Float) -> Hit:
        """Where a ray meets the relief. It enters at `uv`, and would reach the bottom at `uv + travel`.

        Gives the shifted UV, and the depth from 0 to 1.
        """
        ray, top, zero = _ray(layout, relief, uv, travel), 1 - relief.peak, constant(0)
        leaps = max(int(most * APPROACH_SHARE), 1)
        near = repeat_until_done(
            leaps, cone_leap, Approach(top, top, zero, zero), ray, relief, floor(steps * APPROACH_SHARE)
        )
        start = Walk(near.above, constant(3), near.probe, near.steps, zero)
        end = repeat_until_done(most - 1, cone_cell_step, start, ray, relief, steps)
        return Hit(uv + travel * end.probe, end.probe, end.steps, 4 * end.steps - 3 * near.steps)

    return cone_step


@cache
def parallax_march(layout: Layout, most: int) -> Function[..., Hit]:
    """It takes at most `most` layers, whatever it is asked for."""

    @shader
    def parallax_layer(state: Descent, ray: Ray, relief: layout.relief, layer: Float) -> Descent:
        """Go one layer down. Once under the surface, take it for a straight line since the last layer."""
        gap = 1 - state.depth - _filtered(layout, relief, ray.start + ray.speed * state.depth, ray.base).x
        is_under = gap < 1e-6
        back = (state.steps > 0) * minimum(gap, 0) / maximum(state.gap - gap, TINY)
        return Descent(state.depth + layer * select(is_under, back, 1.0), gap, state.steps + 1, is_under)

    @shader
    def parallax_occlusion(uv: Vec2, travel: Vec2, relief: layout.relief, steps: Float) -> Hit:
        """As `cone_step`, by even layers. It reads only the heights, and can step over what is thin."""
        start = Descent(1 - relief.peak, constant(0), constant(0), constant(0))
        ray = _ray(layout, relief, uv, travel)
        end = repeat_until_done(most + 1, parallax_layer, start, ray, relief, relief.peak / maximum(floor(steps), 1))
        return Hit(uv + travel * end.depth, end.depth, end.steps, end.steps)

    return parallax_occlusion


@cache
def height_reader(layout: Layout) -> Function[..., Float]:
    @shader
    def relief_height(uv: Vec2, relief: layout.relief) -> Float:
        """From 0 at the bottom to 1 at the top."""
        return _filtered(layout, relief, uv * layout.texels_per_uv(relief) - 0.5, vec2(0, 0)).x

    return relief_height
