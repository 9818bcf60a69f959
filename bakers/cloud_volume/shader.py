"""The cloud's material, which a box wears, and that of its card."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ...core.baked import Baked
from ...scene import versions
from ...shading.functions import Function, repeat, repeat_until_done, shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    atan2,
    constant,
    cos,
    cross,
    dot,
    exp,
    fract,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    saturate,
    select,
    sin,
    smoothstep,
    vec2,
    vec3,
    vec4,
)
from ...shading.library import daylight
from ...shading.library.daylight import Tints, painted_cloud, soft_white, tints_at
from ...shading.library.flipbooks import Book, between_steps, flipbook_cell
from ...shading.library.skies import view_ray
from ...shading.material import Axes, Blend, Control, Faces, Material, Paint, to_blender_axes, to_mesh_axes
from .march import BRIGHTEST_SUN, OPAQUE, Drift, March, Ray, box_size, march_step, still_step
from .settings import Settings

LIGHT_CONTROLS = {
    **{name: daylight.CONTROLS[name] for name in ("tint_sun", "tint_shade", "dusk")},
    "toon": Control(0.0, "From 0 for realistic to 1 for painted."),
}
DRIFT = Control(
    (0.2, 4.0, 1.0), "The noise's turns a minute, the tiles that it rises a minute, and its twist in radians."
)
CHAINED_STEPS = 18
"""Before Blender 5.0 each step is a node group of its own, and all their constants must fit in 64 KB."""
FAR = 1e6
"""In voxels."""


class Box(NamedTuple):
    corner: Vec3
    """In the mesh: where Blender's X, Y and Z are least."""
    voxel: Float
    extinction: Float
    """Per voxel, at a density of 1."""


class Seen(NamedTuple):
    sun: Float
    sky: Float
    """Both are the means over what is seen."""
    depth: Float
    """In voxels along the ray."""
    alpha: Float


class Marches(NamedTuple):
    seen: Function[..., Seen]
    between: Function[..., Vec4]
    surface: Function[..., Paint]


@shader
def cloud_color(
    sun: Float, sky: Float, facing: Float, to_sun: Vec3, tint_sun: Vec3, tint_shade: Vec3, dusk: Float, toon: Float
) -> Vec3:
    """Colours the baked light. Seen against the sun, what its beam reaches glows: a silver lining."""
    tint = tints_at(Tints(tint_sun, tint_shade, tint_shade, tint_shade), dusk, to_sun.z, facing)
    lining = 1 + 2.2 * exp((facing - 1) * 3.0) * saturate(sun * 1.5)
    real = tint.sun * (sun * lining * 1.12) + tint.shade * (sky * 0.85 + 0.3)  # Some is the air's, in front of it.
    return soft_white(mix(real, painted_cloud(tint, (sun * lining - 0.17) * 1.7, saturate(sky * 1.6 - 0.3)), toon))


@shader
def box_span(start: Vec3, direction: Vec3, size: Vec3) -> Vec2:
    """Where along a ray it enters the box, and where it leaves."""
    safe = vec3(*(select(abs(each) < 1e-6, 1e-6, each) for each in (direction.x, direction.y, direction.z)))
    one, other = -start / safe, (size - start) / safe
    near, far = minimum(one, other), maximum(one, other)
    return vec2(maximum(maximum(near.x, near.y), near.z), minimum(minimum(far.x, far.y), far.z))


@cache
def marches(steps: int, is_chained: bool = False) -> Marches:
    """A chained one suits nodes that cannot loop: it takes all its steps, and does not drift."""

    @shader
    def march_cloud(
        position: Vec3,
        eye: Vec4,
        time: Float,
        thickness: Float,
        erode: Float,
        drift: Vec3,
        box: Box,
        axes: Axes,
        volume: Book,
        wisps: Book,
        volume_map: Sampler,
        wisps_map: Sampler,
    ) -> Seen:
        """From the eye, or from where its ray enters the box, as far as a position."""
        start = to_blender_axes(position - box.corner, axes) / box.voxel
        direction = to_blender_axes(view_ray(position, eye), axes)
        span = box_span(start, direction, box_size(volume))
        first = maximum(span.x, -select(eye.w, length(position - eye.xyz) / box.voxel, FAR))
        ray, minutes = Ray(start, direction, minimum(span.y, 0.0)), time / 60
        drifted = Drift(saturate(erode), fract(minutes * drift.x) * (2 * math.pi), fract(minutes * drift.y), drift.z)
        march = March(first, constant(steps), constant(1), vec3(0, 0, 0), ray.end - first < 1e-3)
        common = march, ray, box.extinction * thickness, constant(steps)
        if is_chained:
            march = repeat(steps, still_step, *common, drifted.strength, volume, volume_map)
        else:
            march = repeat_until_done(steps, march_step, *common, drifted, volume, wisps, volume_map, wisps_map)
        mean = march.light / maximum(1 - march.through, 1e-6)
        return Seen(mean.x, mean.y, mean.z, saturate((1 - march.through) / (1 - OPAQUE)))

    @shader
    def cloud_between(
        position: Vec3,
        eye: Vec4,
        time: Float,
        thickness: Float,
        erode: Float,
        drift: Vec3,
        tint_sun: Vec3,
        tint_shade: Vec3,
        dusk: Float,
        toon: Float,
        to_sun: Vec3,
        box: Box,
        axes: Axes,
        volume: Book,
        wisps: Book,
        volume_map: Sampler,
        wisps_map: Sampler,
    ) -> Vec4:
        """The colour and the straight alpha of the cloud between the eye and a position, both in the box's space."""
        seen = march_cloud(
            position, eye, time, thickness, erode, drift, box, axes, volume, wisps, volume_map, wisps_map
        )
        facing = dot(to_blender_axes(view_ray(position, eye), axes), to_sun)
        color = cloud_color(seen.sun, seen.sky, facing, to_sun, tint_sun, tint_shade, dusk, toon)
        return vec4(color.x, color.y, color.z, painted_edge(seen.alpha, toon))

    @shader
    def cloud_volume(
        position: Vec3,
        eye: Vec4,
        time: Float,
        thickness: Float,
        erode: Float,
        drift: Vec3,
        tint_sun: Vec3,
        tint_shade: Vec3,
        dusk: Float,
        toon: Float,
        to_sun: Vec3,
        box: Box,
        axes: Axes,
        volume: Book,
        wisps: Book,
        volume_map: Sampler,
        wisps_map: Sampler,
    ) -> Paint:
        """A ray march through baked density and light. The box's far faces draw it, so a camera can enter."""
        found = cloud_between(
            position,
            eye,
            time,
            thickness,
            erode,
            drift,
            tint_sun,
            tint_shade,
            dusk,
            toon,
            to_sun,
            box,
            axes,
            volume,
            wisps,
            volume_map,
            wisps_map,
        )
        return Paint(found.xyz, found.w)

    return Marches(march_cloud, cloud_between, cloud_volume)


@shader
def painted_edge(alpha: Float, toon: Float) -> Float:
    return mix(alpha, smoothstep(0.45, 0.7, alpha), toon)


class Card(NamedTuple):
    center: Vec3
    lean: Float
    """How far a picture's side rises in it, as a share of its height, for each width that it turns away."""


@shader
def toward_eye(eye: Vec4, card: Card, axes: Axes) -> Vec3:
    """From the card's centre, along Blender's axes. It is never quite upright."""
    return normalize(to_blender_axes(-view_ray(card.center, eye), axes) + vec3(0, -1e-5, 0))


@shader
def cloud_card(position: Vec3, eye: Vec4, card: Card, axes: Axes) -> Vec3:
    """Turn the card to the eye, and keep its base level."""
    flat, toward = to_blender_axes(position - card.center, axes), toward_eye(eye, card, axes)
    right = normalize(vec3(-toward.y, toward.x, 0))
    return card.center + to_mesh_axes(right * flat.x + cross(toward, right) * flat.z, axes)


@shader
def turned_picture(uv: Vec2, index: Float, turn: Float, lean: Float, pictures: Book, pictures_map: Sampler) -> Vec3:
    """A picture as from `turn` radians farther round. Its depth, in alpha, says how far each part moves."""
    depth = flipbook_cell(pictures_map, pictures, uv, index).w - 0.5
    across = (uv.x - 0.5 + depth * sin(turn)) / cos(turn)
    return flipbook_cell(pictures_map, pictures, vec2(across + 0.5, uv.y + across * sin(turn) * lean), index).xyz


@shader
def cloud_billboard(
    uv: Vec2,
    eye: Vec4,
    tint_sun: Vec3,
    tint_shade: Vec3,
    dusk: Float,
    toon: Float,
    to_sun: Vec3,
    card: Card,
    axes: Axes,
    pictures: Book,
    pictures_map: Sampler,
) -> Paint:
    """The two nearest pictures of the cloud, in four reads."""
    toward, step = toward_eye(eye, card, axes), 2 * math.pi / pictures.frames
    before, after, share = between_steps(atan2(toward.y, toward.x) / step, pictures.frames, pictures.loops)
    shift = select(pictures.frames > 5.5, step, 0.0)  # Pictures that are farther apart have too little in common.
    first = turned_picture(uv, before, share * shift, card.lean, pictures, pictures_map)
    texel = mix(first, turned_picture(uv, after, (share - 1) * shift, card.lean, pictures, pictures_map), share)
    light = texel / maximum(texel.z, 1e-4)
    color = cloud_color(
        light.x * BRIGHTEST_SUN, light.y, -dot(toward, to_sun), to_sun, tint_sun, tint_shade, dusk, toon
    )
    return Paint(color, painted_edge(texel.z, toon))


BILLBOARD = Material(cloud_card, cloud_billboard, LIGHT_CONTROLS, blend=Blend.ALPHA, casts_shadows=False)


def material(settings: Settings, _baked: Baked | None = None) -> Material:
    controls = {
        "thickness": Control(1.0, "Scales the density. At 0 the cloud is gone."),
        "erode": Control(settings.wisps, "How much of the edge the drifting noise eats away."),
        "drift": DRIFT,
        **LIGHT_CONTROLS,
    }
    made = marches(settings.steps)
    return Material(
        None,
        made.surface,
        controls,
        lookups={"BakehouseCloud": made.between},
        blend=Blend.ALPHA,
        faces=Faces.BACK,
        casts_shadows=False,
        others={"billboard": BILLBOARD} if settings.billboards else {},
    )


def node_material(settings: Settings, baked: Baked) -> Material:
    whole = material(settings, baked)
    if versions.HAS_REPEAT_ZONES:
        return whole
    return replace(whole, surface=marches(CHAINED_STEPS, is_chained=True).surface, lookups={})
