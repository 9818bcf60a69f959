"""A room that is only a picture, behind an opening in the mesh's plane Y = 0. Lengths here are metres, with Z up."""

import math
from typing import NamedTuple

from ....shading.functions import shader
from ....shading.language import (
    Float,
    Sampler,
    Vec2,
    Vec3,
    Vec4,
    clamp,
    cos,
    length,
    maximum,
    minimum,
    saturate,
    select,
    sin,
    vec2,
    vec3,
)
from ....shading.library.skies import view_ray
from ....shading.material import Axes, Control, Paint, to_blender_axes
from .reading import panorama_color, turned_about_z

OPEN = 2000.0
"""How far away an open side of the room is. A wall is at most half as far."""
CONTROLS = {
    "portal_size": Control((1.0, 2.0), "The opening's width and height in metres. Its sill is at the mesh's origin."),
    "portal_round": Control((0.0, 0.0), "How round its upper and lower corners are, from 0 to 1."),
    "portal_feather": Control(0.005, "The width of its soft edge, in metres."),
    "portal_turn": Control(0.0, "Which way it looks into the room, in degrees anticlockwise from Blender's +Y."),
    "portal_tilt": Control(0.0, "Tips the room so that its far end rises, in degrees."),
    "portal_perspective": Control(0.0, "False perspective: above 0 the room narrows with depth, below 0 it flattens."),
    "portal_shift": Control((0.0, 0.0, 0.0), "Moves the opening in the room: right, inwards and up, in metres."),
}


class Portal(NamedTuple):
    size: Vec2
    round: Vec2
    feather: Float
    turn: Float
    tilt: Float
    perspective: Float
    shift: Vec3


@shader
def within_opening(spot: Vec2, size: Vec2, rounding: Vec2) -> Float:
    """How far inside its edge a spot is, which is given from its middle."""
    radius = select(spot.y > 0, rounding.x, rounding.y) * minimum(size.x, size.y) / 2
    past = abs(spot) - size / 2 + radius
    return radius - length(maximum(past, 0.0)) - minimum(maximum(past.x, past.y), 0.0)


@shader
def way_out(start: Vec3, ray: Vec3, low: Vec3, high: Vec3) -> Float:
    """How many times its length a ray runs before it leaves a box."""
    ahead = vec3(ray.x > 0, ray.y > 0, ray.z > 0)
    runs = ((high - start) * ahead + (start - low) * (1 - ahead) + 1e-4) / maximum(abs(ray), 1e-9)
    return minimum(minimum(runs.x, runs.y), runs.z)


@shader
def into_room(vector: Vec3, tilt: Float, turn: Float) -> Vec3:
    sine, cosine = sin(tilt * (math.pi / 180)), cos(tilt * (math.pi / 180))
    tipped = vec3(vector.x, vector.y * cosine + vector.z * sine, vector.z * cosine - vector.y * sine)
    return turned_about_z(tipped, turn)


@shader
def room_point(spot: Vec2, ray: Vec3, portal: Portal, low: Vec3, high: Vec3) -> Vec3:
    """Where a ray through a spot of the opening meets the walls, as seen from the point that the picture was taken at.

    The opening stands on the floor, in the wall behind that point. Where there is none, it is at the point.
    """
    backwards = turned_about_z(vec3(0.0, -1.0, 0.0), portal.turn)
    behind = way_out(vec3(0.0, 0.0, 0.0), backwards, low, high)
    height = select(low.z > -0.75 * OPEN, low.z + portal.size.y / 2, 0.0)
    middle = backwards * select(behind < 0.75 * OPEN, behind, 0.0) + vec3(0.0, 0.0, height)
    across = vec3(spot.x, 0.0, spot.y)
    start = clamp(middle + turned_about_z(portal.shift + across, portal.turn), low, high)
    # Spreading the rays like this is a projective map of the room, so its straight edges stay straight.
    onward = into_room(ray + across * (ray.y * portal.perspective), portal.tilt, portal.turn)
    return start + onward * way_out(start, onward, low, high)


@shader
def portal_surface(
    position: Vec3,
    eye: Vec4,
    portal: Portal,
    sky_strength: Float,
    room_low: Vec3,
    room_high: Vec3,
    axes: Axes,
    units_per_metre: Float,
    frame: Axes,
    sky_map: Sampler,
) -> Paint:
    """Only the ray's hit on the portal's plane counts, so the mesh may be any that covers the opening on screen."""
    point, low, high = (to_blender_axes(each, axes) / units_per_metre for each in (position, room_low, room_high))
    ray = to_blender_axes(view_ray(position, eye), axes)
    hit = point - ray * (point.y / maximum(ray.y, 1e-5))
    spot, is_in_front = vec2(hit.x, hit.z - portal.size.y / 2), (to_blender_axes(eye.xyz, axes).y < 0) * (ray.y > 0)
    mask = saturate(within_opening(spot, portal.size, portal.round) / maximum(portal.feather, 1e-6))
    color = panorama_color(room_point(spot, ray, portal, low, high), frame, sky_map)
    return Paint(color * sky_strength, mask * is_in_front)
