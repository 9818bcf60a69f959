"""A camera that pulls back from a plant in the wind, in EEVEE: hard switches beside the mask."""

from pathlib import Path

import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array, blocks
from ...core.baked import blender_matrix, target_matrix
from ...core.images import write_image
from ...core.mesh import Mesh, longest_side
from ...core.poses import placed
from ...core.texture import to_bytes
from ...scene.model import Model
from ...scene.scratch import scratch_data
from ...shading.captions import add_caption
from ...shading.studio import Studio, on_backdrop
from ..common.plants.blowing import Wind
from ..common.plants.filming import BREEZE, SHEET_AXES, START, TO_SUN, Puppet, framed, sheet
from ..common.plants.rig import dressed
from ..stored import Stored
from .plot import LEFT, RIGHT, coverage_plot, metres
from .pull_back import Distances, PullBack, dressed_levels
from .rig import HARD, add_fading, add_levels, pull_back
from .settings import Method
from .shader import FADE, material

FRAMES, RATE, AT_ONCE, PIXELS = 30, 8, 5, 336
ZOOM = 0.8
"""The lens follows the distance by this power, so that the plant stays large enough to judge."""
PATCH, LEAST_SHOWN = 2.5, 15_000
"""Of a wide field, the animation shows this many of its heights around the middle, or this many triangles."""
FADES = (0.0, 0.25, 0.5, 0.75, 0.95)


def preview(stored: Stored, model: Model, out: Path) -> list[Path]:
    if stored.settings.method == Method.DITHER:
        return _faded(stored, model, out)
    paths = [out / f"{stored.name}_{part}" for part in ("pull_back.png", "coverage.png", "preview.blend")]
    plot = coverage_plot(PullBack(stored, model), model.scene, 2 * PIXELS)
    write_image(paths[1], plot)
    frames = [np.vstack([each, _with_cursor(plot, index)]) for index, each in enumerate(_frames(stored, model))]
    write_animation(paths[0], frames, RATE)
    mesh = dressed(stored, model)
    outdoors, size = _outdoors(stored, model, mesh, Distances.of(stored)), longest_side(mesh.positions)
    poses = {"hard": placed((-0.6 * size, 0, 0)), "mask": placed((0.6 * size, 0, 0))}
    add_levels(stored, model, outdoors.scene.collection, outdoors.scene, poses, 1.0, outdoors.scene.camera)
    outdoors.save(paths[2])
    return paths


def _frames(stored: Stored, model: Model) -> list[Array]:
    """The shader runs in numpy here. As nodes, it runs for every pixel of every leaf."""
    puppets, distances = _puppets(stored, model), Distances.of(stored)
    (center, size), (_, up, toward) = framed(puppets[0].mesh), SHEET_AXES
    studio, cells = sheet(model.scene, center, size, 2 * AT_ONCE)
    series, frames = distances.series(FRAMES), []
    for batch in blocks(FRAMES, AT_ONCE):
        with scratch_data():
            for index, cell in enumerate(cells, 2 * batch.start):
                (frame, is_masked), distance = divmod(index, 2), series[index // 2]
                level = distances.level_at(distance)
                puppet, scale = puppets[level], (series[0] / distance) ** (1 - ZOOM)
                puppet.wind.inputs["viewer"] = distance * toward @ target_matrix(stored.target)
                puppet.wind.inputs |= {"lod_scale": 1.0} if is_masked else HARD
                pose = cell @ placed(center * (1 - scale), scale=scale)
                studio.add_mesh("Frame", puppet.posed(BREEZE, START + frame / RATE), pose)
                words = f"{'Mask' if is_masked else 'Hard switches'}: LOD{level} at {metres(distance)}"
                place = cell[:3, 3] + center + (toward + up * 0.53) * size
                add_caption(studio.scene.collection, words, place, 0.06 * size)
            frames += np.split(to_bytes(on_backdrop(studio.render(len(cells) * PIXELS, PIXELS))), AT_ONCE, axis=1)
    return frames


def _puppets(stored: Stored, model: Model) -> list[Puppet]:
    """One for each level."""
    shader, roles = material(stored.settings, stored.baked), stored.settings.levels
    levels, winds = [*dressed_levels(stored, model).values()], [Wind(stored, role, shader) for role in roles]
    roots = [(each.data["pivot"][:, 0] @ blender_matrix(stored.target))[:, :2] for each in winds]
    middle = roots[-1][np.linalg.norm(roots[-1] - roots[0].mean(axis=0), axis=1).argmin()]
    gaps = [np.linalg.norm(each - middle, axis=1) for each in roots]
    radius = max(PATCH * np.ptp(levels[0].positions[:, 2]), np.sort(gaps[0])[:LEAST_SHOWN][-1])
    return [
        Puppet(mesh, wind, np.flatnonzero(each <= radius)) for mesh, wind, each in zip(levels, winds, gaps, strict=True)
    ]


def _with_cursor(plot: Array, frame: int) -> Array:
    marked, column = plot.copy(), round(np.interp(frame, (0, FRAMES - 1), (LEFT, RIGHT)) * plot.shape[1])
    marked[len(plot) // 8 : -len(plot) // 5, column - 1 : column + 1] = 255
    return marked


def _outdoors(stored: Stored, model: Model, mesh: Mesh, distances: Distances) -> Studio:
    """With a camera that pulls back as the timeline plays."""
    outdoors, way = Studio("Preview", model.scene, TO_SUN, shadows=True, samples=16), SHEET_AXES[2]
    scene, farthest, size = outdoors.scene, distances.switches[-1], longest_side(mesh.positions)
    outdoors.add_ground(min(0.0, float(mesh.positions[:, 2].min())), 100 * max(size, farthest))
    outdoors.aim(tuple(way * farthest), (0, 0, 0))
    scene.camera.data.clip_start, scene.frame_start, scene.frame_end = distances.start / 100, 1, 240
    keys = pull_back(scene.camera, scene, distances, placed((0, 0, mesh.positions[:, 2].mean())), way)
    for frame, distance in keys[::-1]:
        scene.camera.data.lens = max(12 * keys[0, 1] / size, 18) * (distance / keys[0, 1]) ** ZOOM
        scene.camera.data.keyframe_insert("lens", frame=frame)
    return outdoors


def _faded(stored: Stored, model: Model, out: Path) -> list[Path]:
    paths, mesh = [out / f"{stored.name}_{part}" for part in ("fade.png", "preview.blend")], dressed(stored, model)
    studio, cells = sheet(model.scene, *framed(mesh), len(FADES))
    studio.scene.eevee.taa_render_samples = 1  # More would blur the pattern.
    studio.scene.render.resolution_x, studio.scene.render.resolution_y = len(FADES) * PIXELS, PIXELS
    for fade, cell in zip(FADES, cells, strict=True):
        add_fading(stored, mesh, studio.scene.collection, studio.scene, cell, 1.0, {"fade": fade}, sways=False)
    write_image(paths[0], to_bytes(on_backdrop(studio.render(len(FADES) * PIXELS, PIXELS))))
    start = stored.baked.shader["fade_start"] / stored.target.conventions.units_per_metre
    outdoors = _outdoors(stored, model, mesh, Distances(start, np.array([FADE * start])))
    add_fading(stored, mesh, outdoors.scene.collection, outdoors.scene, np.eye(4), 1.0, {})
    outdoors.save(paths[1])
    return paths
