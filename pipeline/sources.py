"""From a job's source to a Model, a Motion or Maps. Blender is imported only for a source that it has open."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..bakers import baker_of
from ..bakers.declaration import Reads, Sources, Takes
from ..core.arrays import Array
from ..core.baked import Baked, Earlier
from ..core.curves import Curves
from ..core.errors import InputError
from ..core.map_names import ENDINGS, Purpose, is_image
from ..core.maps import Maps, file_map, file_maps
from ..core.motion import Motion
from ..core.settings import unknown
from ..scene.console import quiet
from .job import Job, Source
from .record import RECORD_NAME, read_bake

if TYPE_CHECKING:
    from ..scene.model import Model
    from .models import Loader


@contextmanager
def loaded_source(job: Job) -> Iterator[Model | Motion | Curves | Maps | Sources]:
    """Whatever is made in Blender meanwhile is removed afterwards."""
    if not job.needs_blender:
        yield load_source(job)
        return
    from ..scene.scratch import scratch_data

    with scratch_data():
        yield load_source(job)


def load_source(job: Job) -> Model | Motion | Curves | Maps | Sources:
    """What the kind's steps take. The job's `opened` source must be open."""

    @cache
    def loader() -> Loader:
        from .models import Loader

        return Loader(job)

    baker, given = baker_of(job.kind), job.sources()
    moving_first = sorted(given, key=lambda name: Takes.MOTION not in given[name][1])
    read = {name: _load(job, name, *given[name], loader) for name in moving_first}
    loaded = {name: read[name] for name in given}
    return Sources(loaded.pop("", None), loaded) if baker.inputs or not baker.needs_source else loaded[""]


def digest_of(job: Job, source: Model | Motion | Curves | Maps | Sources, roles: Container[str] = ()) -> str:
    """`roles` are those of the bake's files, for a kind that reads materials only where it writes a mesh."""
    if isinstance(source, Maps):
        return source.digest
    if isinstance(source, Sources):
        given = {"": source.main, **source.named}
        digests = {name: digest_of(job, each, roles) for name, each in given.items() if each}
        painted = [_painted(each) for each in source.named.values() if not isinstance(each, Maps | Motion)]
        return _joined(digests, *painted) if digests else ""
    from ..scene.digest import bare_digest, model_digest, painted_digest, shading_digest
    from ..scene.extract import require_materials

    if isinstance(source, Curves):
        return _joined(source.digest, source.model and digest_of(job, source.model, roles))
    if isinstance(source, Motion):
        if not source.model:
            return source.digest
        # What stands still may be taken for a terrain, whose normals are kept.
        is_carried = baker_of(job.kind).passes_through
        return _joined(source.digest, digest_of(job, source.model) if is_carried else shading_digest(source.model))
    baker = baker_of(job.kind)
    if (reads := baker.reads_for(roles)) != Reads.LOOKS:
        return bare_digest(source, with_names=reads == Reads.NAMES)
    if reads != baker.reads:  # It was loaded without regard to them.
        with naming(job.label):
            require_materials(source)
    digest = model_digest(source, baker.passes_through)
    if baker.at_rest:  # A character's eyes and hair are known by their names.
        digest = _joined(digest, [part.name for part in source.parts], painted_digest(source))
    if source.lightings:
        from ..scene.light_digest import lighting_digest

        digest = _joined(digest, lighting_digest(source))
    if not source.earlier:
        return digest
    baked = source.earlier.baked
    textures = {role: hashlib.sha256(each.pixels.tobytes()).hexdigest() for role, each in baked.textures.items()}
    return _joined(digest, textures, baked.shader, baked.channels)


def origin_of(job: Job, source: Model | Motion | Curves | Maps | Sources) -> Array:
    """In the source file's world: that of the first model, if there is one. A ground comes before what grows on it."""
    placed = [each.name for each in baker_of(job.kind).inputs if each.is_placed]
    given = [*map(source.named.get, placed), source.main] if isinstance(source, Sources) else [source]
    return next((each.origin for each in given if each and not isinstance(each, Maps)), np.zeros(3))


def _painted(model: Model) -> str:
    from ..scene.digest import groups_digest

    return groups_digest(model)


def _joined(*items: object) -> str:
    return hashlib.sha256(repr(items).encode()).hexdigest()


def _load(
    job: Job, name: str, source: Source, takes: Takes, loader: Callable[[], Loader]
) -> Model | Motion | Curves | Maps:
    is_baked = Takes.MAPS not in takes and len(source.files) == 1 and (source.files[0] / RECORD_NAME).is_file()
    is_maps = (source.is_on_disk and not is_baked) or source.material or source.image
    if is_maps and Takes.MAPS not in takes:
        raise InputError(
            f"{source.label}: this is not a model. Give {job.kind} a .blend, .glb, .fbx, .obj or USD file."
        )
    if source.is_on_disk and not is_baked:
        with quiet():  # libpng prints its own warnings.
            return _maps_on_disk(source)
    if name and not (is_baked or source.objects or source.collection or source.image):
        return loader().from_file(source.files[0], takes)
    with naming(source.label):
        return loader().from_bake(source, takes) if is_baked else loader().from_open_file(source, takes)


@contextmanager
def naming(label: str) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{label}: {error}") from error


def _maps_on_disk(source: Source) -> Maps:
    for path in source.files:
        if not (path.is_dir() or is_image(path.name)):
            raise InputError(
                f"{path}: {'one job cannot join this to images' if path.exists() else 'there is no such file'}."
            )
    if source.material or source.objects or source.collection:
        raise InputError(f"{source.label}: --material, --objects and --collection pick within a model. Leave them out.")
    bakes = [path for path in source.files if (path / RECORD_NAME).is_file()]
    if bakes and len(source.files) > 1:
        raise InputError(f"{bakes[0]} is a bake, which must be a job's only source.")
    maps = _baked_maps(bakes[0]) if bakes else file_maps(source.files)
    if source.role and source.role not in maps.by_role:
        raise InputError(f"{source.label}: {unknown('map', source.role, maps.by_role)}")
    return replace(maps, by_role={source.role: maps.by_role[source.role]}) if source.role else maps


def _baked_maps(folder: Path) -> Maps:
    bake, maps = read_bake(folder), {}
    for role, file in sorted(bake.files.items()):
        if is_image(file.path.name):
            is_named = role in ENDINGS and (role != "normal" or file.import_settings.get("normal_map"))
            purpose = Purpose(role, file.import_settings.get("green") == "down") if is_named else Purpose("")
            maps[role] = replace(file_map(file.path, purpose), is_picture=bool(file.import_settings.get("srgb")))
    if not maps:
        raise InputError(f"{folder} is a bake with no maps.")
    recorded = Baked(shader=bake.shader, channels=bake.channels, metrics=bake.metrics)
    return Maps(maps, Earlier(bake.job.kind, bake.job.settings, bake.job.common.target, recorded))
