"""The wind for blades that swing in step with their clump."""

from ..functions import shader
from ..language import Float, Vec2, Vec3, Vec4, vec3
from ..material import Axes, Placement, Vertex
from . import wind as library
from .wind import Blade, Characters, Space, finished, grown, in_world, point_in

PHASE_STEP = 0.75
"""In metres along X: about one swing, by how the wind's phase follows a pivot's place."""


@shader
def clumps_vertex(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    pivot: Vec3,
    sway: Float,
    random: Float,
    clump: Float,
    placement: Placement,
    time: Float,
    viewer: Vec3,
    wind: Vec3,
    gustiness: Float,
    level_strength: Vec4,
    character: Characters,
    sink: Vec2,
    axes: Axes,
    units_per_metre: Float,
    height: Float,
    blade: Blade,
) -> Vertex:
    """Wind, trampling and sinking for blades whose pace is their `clump`, and whose phase is their `random`.

    A part's phase follows its place in its mesh. So each blade moves as a mesh of its own would, which stands at the
    same spot of the world and has its root where `random` says. That also holds across the edge of a tile.
    """
    space = Space(axes, units_per_metre)
    weather = library.weather_in(placement, time, wind, gustiness, character, space)
    vertex, root = library.vertex_in(Vertex(position, normal, tangent), space), point_in(pivot, space)
    own_root = vec3(random * PHASE_STEP, 0, 0)
    own_weather = weather._replace(
        placement=weather.placement._replace(origin=in_world(root - own_root, weather.placement))
    )
    rest = vertex._replace(position=vertex.position - root + own_root)
    moved = grown(rest, own_root, sway, clump, blade, level_strength.x, own_weather)
    vertex = moved._replace(position=vertex.position + (moved.position - rest.position))
    return finished(vertex, root, weather, viewer, sink, height, space)
