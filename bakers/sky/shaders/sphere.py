"""The sky sphere."""

from ....shading.functions import shader
from ....shading.language import Float, Sampler, Vec3, Vec4, constant, mix, normalize
from ....shading.library.skies import around_camera, view_ray
from ....shading.material import Axes, Control, Paint, Placement, to_mesh_axes
from .fog import Fog, height_fog
from .reading import Lamp, Sky, sky_along

FAR_SHARE = 0.98
HORIZON = 10_000.0
"""How far away the fog takes the sky to be, in metres."""
CONTROLS = {"sky_fog": Control(0.0, "How much the fog covers the sky. Set it to 1 where the ground has fog.")}


@shader
def sky_vertex(position: Vec3, eye: Vec4, view: Axes, lens: Vec4) -> Vec3:
    """The sphere follows the camera, just within its far plane."""
    return around_camera(position, eye, view, lens, constant(FAR_SHARE))


@shader
def sky_surface(
    position: Vec3,
    eye: Vec4,
    viewer: Vec3,
    placement: Placement,
    sky: Sky,
    sky_fog: Float,
    fog: Fog,
    key: Lamp,
    axes: Axes,
    units_per_metre: Float,
    frame: Axes,
    sky_map: Sampler,
    levels_map: Sampler,
) -> Paint:
    """The sky along the pixel's ray, so neither the mesh's facets nor its place show."""
    ray = normalize(to_mesh_axes(view_ray(position, eye), Axes(placement.x, placement.y, placement.z)))
    far = viewer + ray * (HORIZON * units_per_metre)
    haze = height_fog(far, viewer, fog, sky, key, axes, units_per_metre, levels_map)
    return Paint(mix(sky_along(ray, sky, axes, frame, sky_map), haze.xyz, haze.w * sky_fog), constant(1))
