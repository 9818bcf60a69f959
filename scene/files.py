"""Opens and imports source files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..core.companions import material_libraries
from ..core.errors import BakeError, InputError
from . import versions
from .active_scene import as_active
from .console import quiet
from .materials import LACK
from .paint import restore_paint, write_paint
from .rendering import without_handlers

PAINT_SUFFIX = ".bakehouse-paint"
"""Of the folder beside a copy that holds its unsaved paint."""


def _import_usd(path: Path) -> Any:
    if not bpy.app.build_options.usd:
        raise InputError(f"{path}: this Blender was built without USD. Use an official build, or another format.")
    return bpy.ops.wm.usd_import(filepath=str(path))


def _import_gltf(path: Path) -> Any:
    return bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def _import_obj(path: Path) -> Any:
    """Without its material library, Blender imports it grey. That matters only to a kind that reads materials."""
    before = set(bpy.data.materials)
    outcome = bpy.ops.wm.obj_import(filepath=str(path))
    missing = [name for name in material_libraries(path) if not (path.parent / name).is_file()]
    if missing and not path.with_suffix(".mtl").is_file():
        for material in set(bpy.data.materials) - before:
            material[LACK] = f"Its materials, {missing[0]}, are missing. Put that file back, or remove the mtllib line."
    return outcome


IMPORTERS: dict[str, Callable[[Path], Any]] = {
    ".glb": _import_gltf,
    ".gltf": _import_gltf,
    ".fbx": versions.import_fbx,
    ".obj": _import_obj,
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), _import_usd),
}


def open_file() -> Path | None:
    return Path(bpy.data.filepath) if bpy.data.filepath else None


def open_sources(paths: Sequence[Path]) -> None:
    """Bring models into one scene: that of the .blend among them, or an empty one.

    This replaces the open file, so only a process of our own may call it.
    """
    for path in paths:
        _require_model(path)
    blends = [path for path in paths if path.suffix.lower() == ".blend"]
    if len(blends) > 1:
        raise InputError("One job cannot join several .blend files. Add --each file, or link them into one.")
    if blends:
        _load(blends[0], lambda path: bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False))
        restore_paint(blends[0].with_suffix(PAINT_SUFFIX))
    else:
        with quiet():
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    for path in paths:
        if path not in blends:
            _load(path, IMPORTERS[path.suffix.lower()])


def imported_scene(path: Path) -> bpy.types.Scene:
    """A model's file as a new scene of the open one. Call it inside `scratch_data`."""
    _require_model(path)
    if path.suffix.lower() == ".blend":
        raise InputError(f"{path}: a .blend can only be a job's main file. Give it as SOURCE, and name the object.")
    scene = bpy.data.scenes.new("Imported")
    with as_active(scene):
        _load(path, IMPORTERS[path.suffix.lower()])
    return scene


def save_copy(path: Path) -> None:
    """The open file as it is now, unsaved edits and paint included. The user's own file is not touched."""
    try:
        write_paint(path.with_suffix(PAINT_SUFFIX))
        with quiet(), without_handlers(("save_pre", "save_post")), _saving_plainly():
            bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False)
    except (OSError, RuntimeError) as error:
        cause = str(error).strip().rstrip(".")
        raise BakeError(f"A copy of this file cannot be written to {path.parent}: {cause}.") from error


@contextmanager
def _saving_plainly() -> Iterator[None]:
    """With no thumbnail, which takes a render, and without packing the user's images."""
    preferences: Any = bpy.context.preferences
    before = preferences.filepaths.file_preview_type, bpy.data.use_autopack, preferences.is_dirty
    preferences.filepaths.file_preview_type, bpy.data.use_autopack = "NONE", False
    try:
        yield
    finally:
        preferences.filepaths.file_preview_type, bpy.data.use_autopack, preferences.is_dirty = before


def _require_model(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: there is no such file.")
    if path.is_dir() or path.suffix.lower() not in (".blend", *IMPORTERS):
        raise InputError(f"{path}: this is not a model. Give a .blend, {', '.join(IMPORTERS)} file.")


def _load(path: Path, loader: Callable[[Path], Any]) -> None:
    try:
        with quiet():
            outcome = loader(path.resolve())
    except RuntimeError as error:
        # An importer's own crash arrives as a traceback, whose last lines are the cause and a location.
        lines = [line for line in str(error).strip().splitlines() if not line.startswith("Location:")]
        cause = lines[-1].removeprefix("Error: ").rstrip(".")
        raise InputError(f"{path} cannot be read: {cause}.\nIs it a whole {path.suffix} file?") from error
    if "FINISHED" not in outcome:
        raise InputError(f"{path} cannot be read. Is it a whole {path.suffix} file?")
