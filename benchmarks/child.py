"""The steps of `python -m benchmarks` that need Blender in their own process. Each leaves a pickle in the folder.

python -m benchmarks.child build|api|peers KIND SIZE FOLDER
"""

import importlib
import pickle
import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import bpy

from bakehouse import api
from benchmarks.workloads import Size, Work

SOURCE = "source.blend"


def workload_of(kind: str) -> ModuleType:
    return importlib.import_module(f"benchmarks.workloads.{kind.replace('-', '_')}")


def build(kind: str, size: Size, folder: Path) -> Work:
    work = workload_of(kind).build(size, folder)
    if bpy.data.objects:
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / SOURCE))
    return work


def through_api(kind: str, _size: Size, folder: Path) -> float:
    """Seconds of the call, as a script makes it that has its file open already."""
    work: Work = pickle.loads((folder / "build.pickle").read_bytes())
    source: Any = None
    if (folder / SOURCE).exists():
        bpy.ops.wm.open_mainfile(filepath=str(folder / SOURCE))
        source = [bpy.data.objects[name] for name in work.objects] or bpy.context.scene.collection
    inputs = {
        name: given if isinstance(given, Path) else [bpy.data.objects[each] for each in given]
        for name, given in work.inputs.items()
    }
    start = time.perf_counter()
    api.bake(kind, work.files or source, out=folder / "api", **work.settings, **inputs)
    return time.perf_counter() - start


def peers(kind: str, _size: Size, folder: Path) -> list[Any]:
    return getattr(workload_of(kind), "peers", lambda _: [])(folder)


if __name__ == "__main__":
    step, kind, size, folder = sys.argv[1:]
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    found = {"build": build, "api": through_api, "peers": peers}[step](kind, Size(size), Path(folder))
    Path(folder, f"{step}.pickle").write_bytes(pickle.dumps(found))
