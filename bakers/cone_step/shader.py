"""The runtime material: a march, its shadow, and the usual maps at the shifted UV."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ...core.baked import Baked
from ...core.texture import Content, Sampling
from ...shading.functions import Function, shader, when
from ...shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    constant,
    dot,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    saturate,
    smoothstep,
    sqrt,
    vec2,
    vec3,
)
from ...shading.library.normal_maps import unpacked_normal
from ...shading.library.wang import Read, Wang, wang_read
from ...shading.material import Control, Material, OwnMap, Surface
from .marches import Hit, cone_march, height_reader, parallax_march
from .relief import WANG, Layout, Relief, WangRelief, layout_of
from .settings import MOST_STEPS, USUAL_DEPTH, March, Settings

MARCHES = {March.CONE_STEP: cone_march, March.PARALLAX: parallax_march}
LEAST_SLOPE = 0.05
"""A ray is marched as if it fell at least this steeply, which is 87° from the normal."""
SHADOW_EDGE = (1.0, 8.0)
"""In texels. Light that is stopped nearer to a point than the first still reaches it."""
PLAIN_ROUGHNESS = 0.8


@dataclass(frozen=True)
class Variant:
    layout: Layout
    march: March | None
    """With none, the mesh is taken to have the relief's shape already."""
    shadow: March | None
    silhouette: bool = False
    normal_from_height: bool = False
    most_steps: int = MOST_STEPS
    """Nodes before Blender 5.0 hold a copy of the step for each."""
    most_shadow_steps: int = MOST_STEPS


class Frame(NamedTuple):
    tangent: Vec3
    bitangent: Vec3
    """Up the image."""
    normal: Vec3


class Course(NamedTuple):
    travel: Vec2
    deepest: Float
    """Past this depth, the ray has left a curved mesh again."""


@shader
def relief_course(toward: Vec3, frame: Frame, depth: Float, stretch: Vec2, curvature: Vec2) -> Course:
    """A march's `travel`, for a ray from the unit direction `toward`. `depth` is over the map's longer side.

    A curved mesh falls away under the ray. The march then takes the chord to the deepest point that the ray reaches.
    """
    along = vec2(-dot(toward, frame.tangent), dot(toward, frame.bitangent))
    heading = normalize(along)
    slope = maximum(dot(toward, frame.normal) / maximum(length(along), 1e-6), LEAST_SLOPE)
    fall = 2 * depth * dot(curvature, heading * heading)
    run = 2 * depth / (slope + sqrt(maximum(slope * slope - fall, 0)))
    return Course(heading * stretch * run, slope * slope / maximum(fall, 1e-9))


@cache
def shadow_march(layout: Layout, march: Function[..., Hit]) -> Function[..., Float]:
    @shader
    def relief_sunlight(
        uv: Vec2, depth: Float, travel: Vec2, thickness: Float, relief: layout.relief, steps: Float
    ) -> Float:
        """0 where the relief hides a light from the hit at `uv` and `depth`, and 1 where it does not.

        `travel` is that of the light's ray, which is marched as an eye's is. `thickness` is the relief's depth in U.
        """
        stopped = march(uv - travel * depth, travel, relief, steps).depth
        scale = layout.texels_per_uv(relief)
        texels = (depth - stopped) * length(vec2(length(travel * scale), thickness * scale.x))
        return 1 - smoothstep(*SHADOW_EDGE, texels)

    return relief_sunlight


def variant_of(settings: Settings, baked: Baked) -> Variant:
    layout, from_height = layout_of(settings.wrap, baked.shader), bool(baked.shader.get("normal_from_height"))
    return Variant(layout, settings.march, settings.march, settings.silhouette, from_height)


def baked_material(settings: Settings, baked: Baked) -> Material:
    return material(variant_of(settings, baked), baked)


def material(variant: Variant, baked: Baked) -> Material:
    steps = baked.shader.get("steps", MOST_STEPS)
    controls = {
        "uv_scale": Control((1.0, 1.0), "How often the maps repeat over the mesh's UVs."),
        "relief_depth": Control(
            baked.shader.get("depth", USUAL_DEPTH), "The relief's depth over the map's longer side."
        ),
        "relief_steps": Control(steps, f"The most steps for a ray, up to {MOST_STEPS}."),
        "shadow_steps": Control(steps, "The same for its shadow. 0 turns shadows off."),
        "curvature": Control(
            (0.0, 0.0), "Along U and V: the map's longer side over the mesh's radius, if it is round."
        ),
        "roughness_scale": Control(PLAIN_ROUGHNESS, "The factor on the roughness map."),
    }
    if variant.silhouette:
        controls["uv_bounds"] = Control(
            (0.0, 0.0, 1.0, 1.0), "Where the mesh ends: its least U and V, then its greatest."
        )
    sampling = Sampling(wrap=variant.layout.wraps)
    contents = {"color": Content.COLOR, "normal": Content.TANGENT_NORMAL, "roughness": Content.DATA}
    own = {role: OwnMap(content, sampling) for role, content in contents.items() if role not in baked.textures}
    library = tuple(march(variant.layout, variant.most_steps) for march in MARCHES.values())
    return Material(None, _surface(variant), controls, own, library)


@cache
def _surface(variant: Variant) -> Function[..., Surface]:
    layout, is_wang = variant.layout, variant.layout == WANG

    @shader
    def relief_surface(
        position: Vec3,
        normal: Vec3,
        tangent: Vec3,
        bitangent: Vec3,
        eye: Vec4,
        to_light: Vec3,
        uv: Vec2,
        uv_dx: Vec2,
        uv_dy: Vec2,
        uv_scale: Vec2,
        relief_depth: Float,
        relief_steps: Float,
        shadow_steps: Float,
        curvature: Vec2,
        roughness_scale: Float,
        uv_bounds: when(variant.silhouette, Vec4),
        peak: Float,
        stretch: Vec2,
        green_up: Float,
        tile_uv: when(is_wang, Vec2),
        wang: when(is_wang, Wang),
        cone_map: Sampler,
        color_map: Sampler,
        normal_map: when(not variant.normal_from_height, Sampler),
        roughness_map: Sampler,
    ) -> Surface:
        """The material as it would look with its heights carved in. The mesh is the top of the relief."""
        relief = WangRelief(cone_map, peak, tile_uv, wang) if is_wang else Relief(cone_map, peak)
        frame, height = Frame(tangent, bitangent, normal), height_reader(layout)
        at, dx, dy = uv * uv_scale, uv_dx * uv_scale, uv_dy * uv_scale
        # Where the whole relief is under a pixel deep, marching would show nothing but noise.
        pixel = minimum(length(dx / stretch), length(dy / stretch))
        fade = saturate(relief_depth / maximum(pixel, 1e-9) - 0.5)
        depth, down, alpha, sunlight = relief_depth * fade, constant(0), constant(1), constant(1)

        if variant.march:
            course = relief_course(normalize(eye.xyz - position * eye.w), frame, depth, stretch, curvature)
            at, down, *_ = MARCHES[variant.march](layout, variant.most_steps)(at, course.travel, relief, relief_steps)
            if variant.silhouette:
                low, high = (
                    at / uv_scale - vec2(uv_bounds.x, uv_bounds.y),
                    vec2(uv_bounds.z, uv_bounds.w) - at / uv_scale,
                )
                inside = minimum(low, high)
                alpha = minimum(minimum(inside.x, inside.y), course.deepest - down) > 0
        if variant.march != March.CONE_STEP:  # A hit between layers can lie under the surface, in its shadow.
            down = 1 - height(at, relief)

        if variant.shadow:
            strength = fade * (shadow_steps > 0.5)
            travel = relief_course(to_light, frame, relief_depth * strength, stretch, vec2(0, 0)).travel
            march = shadow_march(layout, MARCHES[variant.shadow](layout, variant.most_shadow_steps))
            lit = march(at, down, travel, relief_depth * stretch.x, relief, shadow_steps)
            sunlight = mix(sunlight, lit * smoothstep(-LEAST_SLOPE, LEAST_SLOPE, dot(to_light, normal)), strength)

        read = wang_read(at, dx, dy, tile_uv, wang) if is_wang else Read(at, dx, dy)
        if variant.normal_from_height:
            step = maximum(1 / layout.texels_per_uv(relief), maximum(abs(dx), abs(dy)))
            u, v = vec2(step.x, 0), vec2(0, step.y)
            rise = vec2(
                height(at + u, relief) - height(at - u, relief), height(at + v, relief) - height(at - v, relief)
            )
            slope = rise / step * stretch * (relief_depth / 2)
            bent = vec3(-slope.x, slope.y, 1)
        else:
            bent = unpacked_normal(normal_map.sample_grad(*read), green_up)
        return Surface(
            color=color_map.sample_grad(*read).xyz,
            alpha=alpha,
            normal=normalize(tangent * bent.x + bitangent * bent.y + normal * bent.z),
            point=position,
            occlusion=constant(1),
            sunlight=sunlight,
            roughness=roughness_map.sample_grad(*read).x * roughness_scale,
            metallic=constant(0),
            translucency=constant(0),
            emission=vec3(0, 0, 0),
        )

    return relief_surface
