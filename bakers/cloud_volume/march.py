"""The ray march. It works in voxels, along Blender's axes, from the box's lowest corner."""

from typing import NamedTuple

from ...shading.functions import shader
from ...shading.language import (
    Float,
    Sampler,
    Vec3,
    Vec4,
    constant,
    cos,
    exp,
    length,
    maximum,
    minimum,
    saturate,
    sin,
    vec2,
    vec3,
)
from ...shading.library.flipbooks import Book, flipbook_slices

CLEARANCE = 16
"""In voxels: the distance to the cloud that an alpha of 1 stands for."""
SUPPORT = 1.2
"""A voxel's density reaches this far from its centre, for all that a step can tell."""
FINEST_STEP = 0.45
OPAQUE = 0.015
"""A ray ends once less than this share of the light gets through."""
BRIGHTEST_SUN = 2.0
"""What a green of 1 stands for. Green is the square root of a share of it."""
WISP_VOXELS = 18.0
"""The side of the drifting noise's tile."""
WISP_MEAN, RELIEF = 0.42, 0.2
"""The noise's mean, and how much darker the cloud is where it is eaten deeper than that."""


class Drift(NamedTuple):
    strength: Float
    turn: Float
    """In radians."""
    rise: Float
    """In tiles."""
    twist: Float
    """In radians from the axis to the box's side: it winds the noise into a spiral."""


class Ray(NamedTuple):
    start: Vec3
    direction: Vec3
    end: Float


class March(NamedTuple):
    along: Float
    left: Float
    """Steps."""
    through: Float
    """The transmittance so far."""
    light: Vec3
    """The sun's, the sky's, and the distance along the ray. Each is times alpha."""
    done: Float


@shader
def spiral_noise(place: Vec3, size: Vec3, drift: Drift, wisps: Book, wisps_map: Sampler) -> Float:
    """Tiling noise that is wound about the box's upright axis, turns round it, and rises."""
    offset = vec2(place.x - size.x * 0.5, place.y - size.y * 0.5)
    angle = length(offset) / maximum(size.x, size.y) * 2 * drift.twist - drift.turn
    sine, cosine = sin(angle), cos(angle)
    turned = vec3(offset.x * cosine - offset.y * sine, offset.x * sine + offset.y * cosine, place.z) / WISP_VOXELS
    return flipbook_slices(wisps_map, wisps, turned - vec3(0, 0, drift.rise), constant(0)).x


@shader
def march_step(
    march: March,
    ray: Ray,
    extinction: Float,
    steps: Float,
    drift: Drift,
    volume: Book,
    wisps: Book,
    volume_map: Sampler,
    wisps_map: Sampler,
) -> March:
    """Leaps through clear air, and creeps through cloud. As its steps run out they grow, so it always arrives."""
    size, place = box_size(volume), ray.start + ray.direction * march.along
    noise = spiral_noise(place, size, drift, wisps, wisps_map)
    return _advanced(march, ray, extinction, steps, _texel(place, volume, volume_map), noise, drift.strength)


@shader
def still_step(
    march: March, ray: Ray, extinction: Float, steps: Float, erode: Float, volume: Book, volume_map: Sampler
) -> March:
    """With the noise's mean in place of the noise: half the reads, and no drift."""
    texel = _texel(ray.start + ray.direction * march.along, volume, volume_map)
    return _advanced(march, ray, extinction, steps, texel, constant(WISP_MEAN), erode)


def box_size(volume: Book) -> Vec3:
    return vec3(volume.cell.x, volume.cell.y, volume.slices)


def _texel(place: Vec3, volume: Book, volume_map: Sampler) -> Vec4:
    share = place / box_size(volume)
    return flipbook_slices(volume_map, volume, vec3(share.x, 1 - share.y, share.z), constant(0))


def _advanced(
    march: March, ray: Ray, extinction: Float, steps: Float, texel: Vec4, noise: Float, erode: Float
) -> March:
    eaten = noise * erode
    kept = saturate((texel.x - eaten) / (1 - eaten))
    density = kept * (1 + (kept * kept - 1) * erode)
    rest, used = maximum(ray.end - march.along, 0.0), 1 - (march.left - 1) / steps
    # A ray ends soon in dense cloud, and may spend its steps early. A thin one needs them evenly.
    even = rest / march.left
    paced = maximum(even * used * used * used, minimum(even, 0.5 / maximum(extinction, 1e-6)))
    least = maximum(paced, maximum(1.3 - 2.6 * texel.x, FINEST_STEP))
    stride = minimum(maximum(texel.w * CLEARANCE - SUPPORT, least), rest)
    through = march.through * exp(density * extinction * -stride)
    lit = vec2(texel.y * texel.y * BRIGHTEST_SUN, texel.z) * (1 + (WISP_MEAN * erode - eaten) * RELIEF)
    light = march.light + vec3(lit.x, lit.y, march.along) * (march.through - through)
    return March(march.along + stride, march.left - 1, through, light, maximum(through < OPAQUE, rest - stride < 1e-3))
