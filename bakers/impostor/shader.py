"""The impostor's runtime shader.

Inside it, space has Blender's axes, and the bake's sphere has radius 1 about the origin.
"""

from functools import cache
from typing import NamedTuple

from ...shading.functions import repeat, shader
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    clamp,
    constant,
    dot,
    exp2,
    floor,
    length,
    log2,
    maximum,
    minimum,
    normalize,
    select,
    sqrt,
    vec2,
    vec3,
    vec4,
)
from ...shading.material import Axes, Material, Surface, to_blender_axes, to_mesh_axes
from .layouts import OVERHANG, SCHEMES, Basis, view_basis
from .settings import Layout

PARALLAX_STEPS = 3
DOUBT = 15.0
"""A frame whose depth misses the ray by 1/DOUBT radii counts half."""
SIGHTING = 1.0
"""How much more a frame counts when it sees a surface. One that sees none may only have looked past it."""


class Ray(NamedTuple):
    start: Vec3
    toward: Vec3
    """Towards the eye. Distances along the ray count this way."""


class Lookup(NamedTuple):
    frames: Float
    level: Float
    limit: Float
    """How far from a frame's centre a read may go, of 1, before its filter touches the next frame."""


class Sight(NamedTuple):
    """One frame's share of a pixel. Frames are blended by adding these, and dividing by the sums of the weights."""

    weight: Float
    solid: Float
    """The weight times the coverage. The fields below are multiplied by this."""
    color: Vec3
    normal: Vec3
    mask: Vec3
    along: Float


class MaskRoutes(NamedTuple):
    """Each is the dot product of (mask's RGB, 1) with this."""

    occlusion: Vec4
    roughness: Vec4
    metallic: Vec4
    translucency: Vec4
    emission: Vec4


@shader
def frame_uv(point: Vec3, cell: Vec2, lookup: Lookup) -> Vec2:
    """Where a point of a frame's space lies in the atlas."""
    within = clamp(vec2(point.x, -point.y), -lookup.limit, lookup.limit)
    return (cell + within * 0.5 + 0.5) / lookup.frames


@shader
def parallax_step(along: Float, ray: Ray, cell: Vec2, lookup: Lookup, normal: Sampler) -> Float:
    """Move along the ray to the depth that the frame stores under the present guess."""
    depth = normal.sample(frame_uv(ray.start + ray.toward * along, cell, lookup), lookup.level).w * 2 - 1
    return (depth - ray.start.z) / ray.toward.z


@shader
def frame_sight(
    ray: Ray, frame: Basis, cell: Vec2, share: Float, lookup: Lookup, color: Sampler, normal: Sampler, mask: Sampler
) -> Sight:
    """What one frame sees along a ray, and how far to trust it."""
    start = vec3(dot(ray.start, frame.right), dot(ray.start, frame.up), dot(ray.start, frame.toward))
    toward = vec3(dot(ray.toward, frame.right), dot(ray.toward, frame.up), maximum(dot(ray.toward, frame.toward), 0.2))
    along = repeat(PARALLAX_STEPS, parallax_step, constant(0), Ray(start, toward), cell, lookup, normal)
    point = start + toward * along
    uv = frame_uv(point, cell, lookup)
    seen, facing = color.sample(uv, lookup.level), normal.sample(uv, lookup.level)
    coverage = seen.w * (maximum(abs(point.x), abs(point.y)) < 1)
    miss = (facing.w * 2 - 1 - point.z) * DOUBT
    weight = share * (1 + SIGHTING * coverage) / (1 + miss * miss)
    solid = weight * coverage
    masks = mask.sample(uv, lookup.level).xyz
    return Sight(weight, solid, seen.xyz * solid, (facing.xyz * 2 - 1) * solid, masks * solid, along * solid)


@shader
def atlas_lookup(pixel: Float, frames: Float, size: Float, last_level: Float, aligned_levels: Float) -> Lookup:
    """Choose the mip from a pixel's width in radii. Derivatives of the UV would jump with the parallax."""
    texel = 2 * frames / size
    level = minimum(log2(maximum(pixel / texel, 1)), last_level)
    coarser = -floor(0.001 - level)
    # Where frames do not end on a texel's edge, the border texel is shared with the next frame.
    inset = select(coarser > aligned_levels, 1.5, 0.5) * exp2(coarser) * texel
    return Lookup(frames, level, 1 - inset)


@shader
def alpha_scale(level: Float, near: Vec4, far: Vec4) -> Float:
    """Read a table of eight levels' scales, which keep the covered area the source's."""
    offsets = vec4(0, 1, 2, 3) - level
    return dot(near, maximum(1 - abs(offsets), 0)) + dot(far, maximum(1 - abs(offsets + 4), 0))


@shader
def followed_view(to_eye: Vec3, lowest: Float, highest: Float) -> Vec3:
    """The direction of the eye, held between two heights."""
    view = normalize(to_eye)
    height = clamp(view.z, lowest, highest)
    level = vec2(view.x, view.y)
    heading = select(length(level) < 1e-6, vec2(0, -1), normalize(level)) * sqrt(maximum(1 - height * height, 0))
    return select(abs(height - view.z) > 0, vec3(heading.x, heading.y, height), view)


@cache
def material(layout: Layout) -> Material:
    scheme = SCHEMES[layout]

    @shader
    def impostor_eye(eye: Vec4, axes: Axes, center: Vec3, radius: Float) -> Vec4:
        """The direction to draw from, and 1 over the eye's distance: 0 for an orthographic camera."""
        to_eye = to_blender_axes(eye.xyz - center * eye.w, axes)
        view = followed_view(to_eye, constant(scheme.lowest - OVERHANG), constant(scheme.highest + OVERHANG))
        return vec4(view.x, view.y, view.z, eye.w * radius / maximum(length(to_eye), radius * 1e-3))

    @shader
    def impostor_vertex(position: Vec3, eye: Vec4, shadow_pass: Float, axes: Axes, center: Vec3, radius: Float) -> Vec3:
        """Turn the card to the eye, and bring it to the front of the sphere.

        There it hides all of the model in perspective too, written depth only ever pushes back, and where depth
        cannot be written it stays out of its own shadow, which is cast from the centre.
        """
        seen_from = impostor_eye(eye, axes, center, radius)
        view = view_basis(seen_from.xyz)
        corner = to_blender_axes(position - center, axes)
        forward = radius * (1 - shadow_pass) / maximum(2 * seen_from.w, 1)
        return center + to_mesh_axes(view.right * corner.x + view.up * corner.z + view.toward * forward, axes)

    @shader
    def impostor_surface(
        position: Vec3,
        eye: Vec4,
        pixel_size: Float,
        axes: Axes,
        center: Vec3,
        radius: Float,
        frames: Float,
        last_level: Float,
        aligned_levels: Float,
        alpha_scales_near: Vec4,
        alpha_scales_far: Vec4,
        mask_to: MaskRoutes,
        color: Sampler,
        normal: Sampler,
        mask: Sampler,
    ) -> Surface:
        """Blend the nearest frames, each followed along the pixel's ray by its depth."""
        seen_from = impostor_eye(eye, axes, center, radius)
        view = seen_from.xyz
        point = to_blender_axes(position - center, axes) / radius
        toward = normalize(view - point * seen_from.w)
        ray = Ray(point - toward * (dot(point, view) / maximum(dot(toward, view), 1e-3)), toward)
        lookup = atlas_lookup(pixel_size / radius, frames, color.size.x, last_level, aligned_levels)
        *cells, shares = scheme.nearest(view, frames)
        sights = [
            frame_sight(
                ray,
                view_basis(scheme.direction(cell, frames)),
                cell,
                getattr(shares, axis),
                lookup,
                color,
                normal,
                mask,
            )
            for cell, axis in zip(cells, "xyz", strict=False)
        ]
        total = Sight._make(sum(rest, first) for first, *rest in zip(*sights, strict=True))
        solid = maximum(total.solid, 1e-12)
        base, masks = total.color / solid, total.mask / solid
        occlusion, roughness, metallic, translucency, glow = (dot(route.xyz, masks) + route.w for route in mask_to)
        return Surface(
            color=base,
            alpha=total.solid / total.weight * alpha_scale(lookup.level, alpha_scales_near, alpha_scales_far),
            normal=normalize(total.normal / solid),
            point=center + to_mesh_axes(ray.start + ray.toward * (total.along / solid), axes) * radius,
            occlusion=occlusion,
            sunlight=constant(1),
            roughness=roughness,
            metallic=metallic,
            translucency=translucency,
            emission=base * glow,
        )

    return Material(impostor_vertex, impostor_surface, faces_eye=True)
