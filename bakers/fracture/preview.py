"""The break in EEVEE: unbroken beside its source, breaking, and at rest."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ...core.apng import write_animation
from ...core.arrays import Array, blocks
from ...core.images import write_image
from ...core.mesh import Mesh, longest_side
from ...core.poses import beside, looking_down, placed
from ...scene import meshes
from ...scene.materials import exported_name
from ...scene.merge import merged
from ...scene.scratch import add_object, scratch_data
from ...shading.studio import Studio
from ..declaration import Sources
from ..stored import Stored
from .dressing import inside_material
from .following import without_stand_in
from .live import add_controls, live_mesh
from .replaying import Replay, replays_of
from .shader import PAUSE

TO_SUN = (-0.35, -0.5, 0.8)
TILT, TURN = 0.5, 0.6
"""In radians: how far the camera looks down, and how far the object is turned, to show the side that pieces fly to."""
VIEW = looking_down(TILT)
EXPOSURE = -0.5
"""Or a white object would have no facets."""
STILL, FILMED = (400, 4), (240, 3)
"""A picture's pixels a side, and its samples."""
FRAMES, COLUMNS = 24, 6
MOST_TRIANGLES = 1_500_000
"""In one render."""
BREAKING = 0.12
"""The share of the clip at which it is shown in flight."""


def show(stored: Stored, sources: Sources, bearing: float, collection: bpy.types.Collection) -> None:
    model, replay = sources.main.model, replays_of(stored)[0]
    mesh, controls = _Wardrobe(stored, sources).dressed(replay.mesh), add_controls(stored, collection, model.scene)
    pose = model.place() @ beside(1.6 * mesh.positions, bearing)
    add_object(collection, f"{stored.name} preview", live_mesh(stored, replay, mesh, controls, model.scale), pose)


def preview(stored: Stored, sources: Sources, out: Path) -> list[Path]:
    stages, film, blend = (out / f"{stored.name}_{part}" for part in ("stages.png", "break.png", "preview.blend"))
    wardrobe, replays, duration = _Wardrobe(stored, sources), replays_of(stored), stored.baked.shader["duration"]
    scene, rows = sources.main.model.scene, list[Mesh]()
    for replay in replays:
        rows += [wardrobe.source, *(wardrobe.dressed(replay.posed(share * duration)) for share in (0, BREAKING, 1))]
    floor = min(float(each.positions[:, 2].min()) for each in rows)
    cells = _photographed(scene, rows, [_framing([each], floor) for each in rows], 4, *STILL)
    write_image(stages, np.vstack([np.hstack(cells[row]) for row in blocks(len(cells), 4)]))
    if duration:
        write_animation(film, *_filmed(scene, wardrobe, replays[0], duration, _framing(rows[1:4], floor)))
    _save(stored, wardrobe, replays, scene, rows[3].positions, floor, blend)
    return [stages, *[film] * bool(duration), blend]


class _Wardrobe:
    """Gives an exported mesh the source's materials, and the names of layers that those read."""

    def __init__(self, stored: Stored, sources: Sources) -> None:
        self.source = merged(without_stand_in(sources.main).model).mesh
        inside = inside_material(sources.named.get("inside"), stored.settings, self.source.materials)
        self.by_name = {exported_name(each): each for each in (inside, *self.source.materials) if each}

    def dressed(self, mesh: Mesh) -> Mesh:
        return replace(
            mesh,
            uvs=dict(zip(self.source.uvs or ["UVMap"], mesh.uvs.values(), strict=False)),
            colors=dict(zip(self.source.colors, mesh.colors.values(), strict=False)),
            materials=tuple(map(self.by_name.get, mesh.materials)),
            skin=None,
        )


def _framing(shown: Sequence[Mesh], floor: float) -> Array:
    """The pose that stands them on the ground, in a cell of width 2 about the origin. A few may fly out of it."""
    turned = placed((0, 0, -floor), TURN)
    seen = [(each.positions @ turned[:3, :3].T + turned[:3, 3]) @ VIEW[:2].T for each in shown]
    low, high = np.vstack(seen).min(axis=0), np.vstack(seen).max(axis=0)
    (x, y), scale = (low + high) / 2, 1.8 / float((high - low).max())
    return placed((-x * scale, -y * scale / np.sin(TILT), 0), scale=scale) @ turned


def _photographed(
    scene: bpy.types.Scene, shown: Sequence[Mesh], poses: Sequence[Array], columns: int, pixels: int, samples: int
) -> list[Array]:
    """Many to a render, since each costs seconds."""
    at_once, cells = max(MOST_TRIANGLES // max(len(each.triangles) for each in shown), 1), list[Array]()
    for batch in blocks(len(shown), at_once):
        count = batch.stop - batch.start
        across, down = min(columns, count), -(-count // columns)
        with scratch_data():
            studio = Studio("Sheet", scene, TO_SUN, shadows=True, samples=samples, radius=0.4)
            studio.scene.view_settings.exposure = EXPOSURE
            studio.add_ground(0.0, 100.0)
            for index, (mesh, pose) in enumerate(zip(shown[batch], poses[batch], strict=True)):
                row, column = divmod(index, across)
                place = (2 * column - across + 1, (down - 1 - 2 * row) / np.sin(TILT), 0)
                studio.add_mesh("Shards", meshes.worn(mesh, "Shards"), placed(place) @ pose)
            studio.aim(tuple(VIEW[2] * 6 * (down + 1)), (0, 0, 0), ortho_width=2 * max(across, down))
            picture = studio.render(across * pixels, down * pixels)[..., :3]
        cells += [cell for row in np.split(picture, down) for cell in np.split(row, across, axis=1)][:count]
    return cells


def _filmed(
    scene: bpy.types.Scene, wardrobe: _Wardrobe, replay: Replay, duration: float, pose: Array
) -> tuple[list[Array], int]:
    """The frames, with a pause at each end, and their rate."""
    rate = max(round(FRAMES / duration), 1)
    times, frames = np.linspace(0, duration, min(FRAMES, round(duration * rate) + 1)), list[Array]()
    for batch in blocks(len(times), max(MOST_TRIANGLES // len(replay.mesh.triangles), 1)):
        shown = [wardrobe.dressed(replay.posed(time)) for time in times[batch]]
        frames += _photographed(scene, shown, [pose] * len(shown), COLUMNS, *FILMED)
    return frames[:1] * (rate // 2) + frames + frames[-1:] * (rate // 2), rate


def _save(
    stored: Stored,
    wardrobe: _Wardrobe,
    replays: list[Replay],
    like: bpy.types.Scene,
    rubble: Array,
    floor: float,
    path: Path,
) -> None:
    """The exports side by side, playing with the timeline."""
    whole = wardrobe.source.positions
    size, step = longest_side(whole), 1.1 * float(np.ptp(np.vstack([whole, rubble])[:, 0]))
    studio = Studio("Preview", like, TO_SUN, shadows=True, samples=16, radius=size / 2)
    scene, controls = studio.scene, add_controls(stored, studio.scene.collection, studio.scene)
    for index, replay in enumerate(replays):
        data = live_mesh(stored, replay, wardrobe.dressed(replay.mesh), controls, 1.0)
        studio.add_mesh(replay.name.title(), data, placed((step * (index - (len(replays) - 1) / 2), 0, 0)))
    studio.add_ground(floor, 100 * size)
    centre = (whole.min(axis=0) + whole.max(axis=0)) / 2
    studio.aim(tuple(centre + VIEW[2] * 1.5 * max(step * len(replays), 2 * size)), tuple(centre))
    seconds = stored.baked.shader["duration"] + 2 * PAUSE
    scene.frame_start, scene.frame_end = 1, round(seconds * scene.render.fps / scene.render.fps_base) - 1
    scene.frame_current = 1
    studio.save(path)
