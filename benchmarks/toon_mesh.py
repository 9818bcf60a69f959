"""Times and gaps of toon meshes: `python -m benchmarks.toon_mesh`. docs/toon-mesh.md gives the method."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.common.characters.hulls import outline_directions
from bakehouse.bakers.declaration import Run
from bakehouse.bakers.toon_mesh.bake import bake
from bakehouse.bakers.toon_mesh.gaps import gaps_in
from bakehouse.bakers.toon_mesh.normals import outline_normals
from bakehouse.bakers.toon_mesh.places import places_of
from bakehouse.bakers.toon_mesh.settings import Settings
from bakehouse.core.blas import one_thread
from bakehouse.core.deforming import bent_pose, deformed
from bakehouse.core.placement import Placement
from bakehouse.core.progress import Progress
from bakehouse.core.targets import Target
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.files import open_sources
from bakehouse.scene.resting import extract_at_rest
from bakehouse.scene.scratch import scratch_data
from bakehouse.scene.selection import pick_objects, scene_named
from benchmarks.running import print_table

PIP = Path(__file__).parents[1] / "sample_blends" / "character.blend"


def variant(path: Path, levels: int = 0, is_flat: bool = False) -> Path:
    open_sources([PIP])
    shapes: list[Any] = [each for each in bpy.data.objects if each.type == "MESH"]
    for item in shapes:
        if is_flat:
            item.data.shade_flat()
        if levels:
            finer = item.modifiers.new("Finer", "SUBSURF")
            finer.render_levels, finer.subdivision_type, finer.use_limit_surface = levels, "SIMPLE", False
            if not item.data.shape_keys:
                finer.levels = levels
                with bpy.context.temp_override(object=item):  # pyright: ignore
                    item.modifiers.move(len(item.modifiers) - 1, 0)
                    bpy.ops.object.modifier_apply(modifier=finer.name)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


@one_thread()
def times(path: Path) -> dict[str, float]:
    open_sources([path])
    with scratch_data():
        start = time.process_time()
        model = extract_at_rest(scene_named(""), pick_objects(scene_named("")), Placement())
        read = time.process_time()
        baked = bake(model, Settings(), Run(0, Target.GLTF, Progress()))
        return {"Triangles": baked.metrics["triangles"], "Read, s": read - start, "Bake, s": time.process_time() - read}


def gaps(path: Path, out: Path, **settings: Any) -> dict[str, float]:
    stored = read_files(api.bake("toon-mesh", path, out=out, **settings))
    mesh, found = stored.mesh_in_blender("mesh"), {}
    assert mesh.skin
    places = places_of(mesh)
    sealed = replace(mesh, normals=outline_normals(places)[places.triangles])
    for degrees in (0, 20, 60):
        pose = bent_pose(mesh.skin, np.radians(degrees))
        posed, whole = deformed(mesh, pose), deformed(sealed, pose)
        own, baked = (
            gaps_in(posed, each, whole) for each in (posed.corner_normals(), outline_directions(stored, posed))
        )
        found |= {
            f"{degrees}°: of": baked.whole,
            f"{degrees}°: own normals": own.open,
            f"{degrees}°: baked": baked.open,
        }
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out, assets = Path(folder), os.environ.get("BAKEHOUSE_ASSETS")
        others = {"Godette": Path(assets) / "props" / "godette.blend"} if assets else {}
        sources = {"Pip": PIP, "Pip, subdivided": variant(out / "fine.blend", 2), **others}
        print_table("Times", {name: times(path) for name, path in sources.items()})
        sources = {"Pip, flat-shaded": variant(out / "flat.blend", is_flat=True), **others}
        rows = {name: gaps(path, out) for name, path in sources.items()}
        rows |= {f"{name}, for `unity`": gaps(path, out, target="unity") for name, path in others.items()}
        print_table("Open pixels", rows)


if __name__ == "__main__":
    main()
