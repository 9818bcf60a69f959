"""How the shore's water looks: clear shallows, white water, and the sand that each wave leaves wet."""

from typing import NamedTuple

from ...shading.functions import shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    clamp,
    constant,
    dot,
    exp,
    fract,
    log2,
    maximum,
    minimum,
    mix,
    power,
    saturate,
    smoothstep,
    vec2,
    vec3,
    vec4,
)
from ...shading.library import water
from ...shading.library.water import Water, foam_cover, water_detail, water_sight, water_surface
from ...shading.material import Axes, Blend, Control, Material, Surface
from ..common.water.grid import Grid, grid_spot
from .waves import (
    LOOP,
    REACH,
    Breaker,
    Code,
    Passing,
    Spans,
    coast_at,
    coast_direction,
    outline_at,
    passing_wave,
    place_of,
    shore_offset,
    shore_vertex,
)

ABSORBED = (1.0, 0.17, 0.125)
"""How fast water takes red, green and blue."""
STEP = 1.5 / 256
"""Of a wave, over which its slope is taken."""
CONTROLS = water.CONTROLS | {
    "deep_color": Control((0.002, 0.03, 0.07), "Of deep water, linear."),
    "crest_color": Control((0.05, 0.3, 0.22), "Where light comes through a wave, linear."),
    "floor_color": Control((0.34, 0.3, 0.22), "Of the sand under the water, linear."),
    "surge": Control(1.0, "Scales the waves' height."),
    "noise": Control(1.0, "How much the waves bend, and differ along the beach and from one to the next."),
    "clarity": Control(0.9, "Through how many metres of water the floor's red fades to about a third."),
}


class Swash(NamedTuple):
    depth: Float
    """At high water."""
    film: Float
    """The depth now."""
    ebb: Float


@shader
def swash_at(wave: Passing, height: Float, surge: Float, unevenness: Float) -> Swash:
    """The sea draws back from the coast between waves, so that it can run up the sand and still stay off the land.

    Round a rock it keeps the depth of the water near by, and the rock itself cuts it off.
    """
    depth = maximum(wave.coast.x, wave.coast.w - 0.5 * height)
    ebb = smoothstep(0.3, 1.0, wave.along) + smoothstep(0.19, 0.14, wave.along)
    short = 0.075 + 0.12 * saturate(surge * 1.1 - wave.size) + 0.012 * unevenness
    on_beach = smoothstep(1.0, 0.55, wave.coast.w / height) * minimum(surge, 1.0)
    return Swash(depth, depth - height * (short + 0.22 * ebb * wave.strength) * on_beach, ebb)


@shader
def water_body(path: Float, shown: Float, floor_color: Vec3, deep_color: Vec3) -> Vec4:
    """The water's colour times its alpha, and that alpha.

    Water takes red first, but one alpha hides all colours alike. So it follows red, and the green and blue that the
    floor would still send up are painted in.
    """
    through = vec3(*(exp(-path * share) for share in ABSORBED)) * shown
    color = floor_color * (through - through.x) + deep_color * (1 - through)
    return vec4(color.x, color.y, color.z, 1 - through.x)


@shader
def shore_surface(
    position: Vec3,
    uv: Vec2,
    eye: Vec4,
    view: Axes,
    lens: Vec4,
    time: Float,
    axes: Axes,
    units_per_metre: Float,
    grid: Grid,
    maps: Code,
    spans: Spans,
    breaker: Breaker,
    deep_color: Vec3,
    crest_color: Vec3,
    floor_color: Vec3,
    foam: Float,
    ripples: Float,
    surge: Float,
    noise: Float,
    clarity: Float,
    picture_rows: Float,
    coast_map: Sampler,
    surf_map: Sampler,
    profile_map: Sampler,
    detail_map: Sampler,
) -> Surface:
    """Clear shallows, white water, and the sand that each wave leaves wet."""
    rest = grid_spot(uv, eye, view, lens, grid, axes).rest
    wave = passing_wave(rest, time, axes, grid, maps, spans, breaker, surge, noise, coast_map, surf_map, detail_map)
    to_eye, footprint = water_sight(rest, eye, lens, picture_rows, axes, units_per_metre)
    footprint, height, place = footprint * units_per_metre, breaker.height, place_of(rest, axes)
    octave, loop = log2(maximum(footprint / height, 1e-4)), fract(time / (breaker.period * LOOP))
    outline, behind = (outline_at(wave.along + step, wave.stage, maps, profile_map) for step in (0.0, STEP))

    def detail(at: Vec2, cosine: float, sine: float, heights: float, laps: int) -> Vec4:
        return water_detail(detail_map, at, vec2(cosine, sine), height * heights, fract(loop * laps), footprint)

    # Each wave pushes the foam up the beach, and draws it out into streaks as it slides back.
    pushed = 0.1 * (smoothstep(0.1, 0.5, wave.along) - wave.along) * wave.strength
    carried = place + wave.heading * (0.3 * clamp(wave.coast.z, 0, REACH) * breaker.length - pushed * wave.wavelength)
    fine, middle = detail(place, 0.8, 0.6, 3.3, 5), detail(place, -0.96, 0.28, 12.0, 3)
    broad, lace = detail(place, 0.28, -0.96, 53.0, 1), detail(carried, 1.0, 0.0, 6.1, 0)
    bubbles, grain = detail(carried, 0.6, -0.8, 1.7, 0), detail(place, 0.6, 0.8, 17.0, 0)

    depth, film, ebb = swash_at(wave, height, surge, lace.w)
    edge = 0.003 * height + footprint * 0.03
    is_wet, is_under = smoothstep(0.0, 0.018 * height, depth - 0.03 * height * grain.w), smoothstep(-edge, edge, film)
    rim = smoothstep(0.035 * height, 0.0, film) * (0.62 - 0.3 * ebb) * (0.7 + 0.6 * fine.w)
    rim = maximum(rim, smoothstep(1.8 * height, 0.0, wave.coast.y) * (0.3 + 0.4 * middle.w))
    thick = smoothstep(0.1, 0.35, outline.y)
    amount, patches = outline.z * wave.strength, 0.35 + 0.4 * middle.w + 0.35 * lace.w + 0.35 * broad.w
    amount = mix(amount * patches, amount * (0.7 + 0.2 * fine.w + 0.22 * thick), smoothstep(0.6, 1.0, amount))
    amount = saturate(maximum(amount, rim) * foam) * is_under
    threads = mix(lace.z, bubbles.z, 0.14 + 0.4 * amount)
    cover = foam_cover(amount, threads, 0.2 + 0.3 * smoothstep(-4.5, -1.0, octave))

    run = maximum(STEP - (behind.x - outline.x) * wave.strength * minimum(surge, 1.0), 0.15 * STEP) * wave.wavelength
    steep = clamp((behind.y - outline.y) * height * wave.size * wave.strength / run, -1.5, 1.5)
    open_water = smoothstep(0.0, 3 * height, depth)
    ruffle = vec2(fine.x, fine.y) * 0.045 + vec2(middle.x, middle.y) * (0.04 + 0.035 * open_water)
    ruffle = (ruffle * (0.6 + 0.7 * broad.w) + vec2(broad.x, broad.y) * (0.06 * open_water)) * ripples
    ruffle = ruffle * (smoothstep(-0.03 * height, 0.3 * height, film) * smoothstep(4.0, -1.5, octave))
    froth = (vec2(bubbles.x, bubbles.y) + vec2(fine.x, fine.y) + vec2(middle.x, middle.y)) * (
        0.13 * cover * amount * amount
    )
    tilt = wave.heading * (steep * (1 - 0.6 * cover)) + ruffle + froth
    blur = 0.008 + 0.05 * ripples * smoothstep(-5.0, 2.0, octave) + 0.015 * (1 - is_under)

    # Ripples bend the way to the floor, and focus the sun on it.
    slant = 1.7 - 0.7 * abs(to_eye.z) + 2.0 * dot(ruffle, vec2(0.8, 0.6)) + 3.0 * clamp(steep, -0.1, 0.3)
    thickness = maximum(film + outline.y * height * wave.strength * 0.6, 0.0) * maximum(slant, 0.5)
    caustics = 1 + 0.5 * (power(fine.z, 3.0) - 0.25) * smoothstep(-2.5, -5.0, octave)
    path = thickness / (clarity * units_per_metre + 1e-6) + 2.5 * smoothstep(0.4, 1.4, steep) * (1 - wave.stage)
    body = water_body(path, wave.shown, floor_color * caustics, deep_color)
    glow = saturate(outline.w * wave.strength * 0.75 + amount * 0.3)
    color, murk = mix(body.xyz, crest_color, glow), mix(body.w, constant(1), glow)
    # Blending dims the reflection too, so clear water keeps some alpha, with no colour. That also darkens wet sand.
    alpha = mix(0.45 + 0.5 * power(1 - abs(to_eye.z), 4.0), constant(1), murk)
    surface = Water(tilt, blur, color / alpha, cover, mix(alpha, constant(1), cover) * is_wet)
    return water_surface(surface, to_eye, position, axes)


LOOKUPS = {"BakehouseCoast": coast_at, "BakehouseCoastDirection": coast_direction, "BakehouseShoreOffset": shore_offset}
MATERIAL = Material(shore_vertex, shore_surface, CONTROLS, lookups=LOOKUPS, blend=Blend.ALPHA, casts_shadows=False)
