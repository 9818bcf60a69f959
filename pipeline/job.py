"""A job: a kind, a name, sources, settings and a target. The panel, the flags and the API all make the same one."""

import dataclasses
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..bakers.declaration import Takes
from ..core.errors import InputError
from ..core.map_names import is_image, stem_of
from ..core.placement import Origin
from ..core.settings import describe, parse_settings, setting, unknown
from ..core.targets import Target
from .budget import Budget
from .file_names import name_rule, usable

MODEL_SUFFIXES = (".blend", ".glb", ".gltf", ".fbx", ".obj", ".usd", ".usda", ".usdc", ".usdz")
RECORD_NAME = "bake.json"
LEDGER_HELP = "Also keep the ledger of IDs in this JSON file, for version control. It comes before the bake's own"
LONGEST_NAME = 160
"""In UTF-8 bytes. A file's name may have 255, and takes a role and a suffix too."""


@dataclass(frozen=True)
class Common:
    """What every kind takes."""

    target: Target = setting(Target.GLTF, "The engine whose axes, unit, mesh format and shader language to use")
    origin: Origin = setting(
        Origin.AUTO,
        "Where the bake's origin is: at the lone object's or the common root's, else at the bottom centre (auto); "
        "at the world's; or at the bottom centre or the centre of the bounds",
        advanced=True,
    )
    scale: float = setting(1.0, "Rescale the source by this factor", least=1e-6, most=1e6, advanced=True)
    seed: int = setting(0, "Every random choice follows this number", least=0, most=2**31 - 1, advanced=True)


@dataclass(frozen=True)
class Source:
    files: tuple[Path, ...] = ()
    """Absolute. Empty for a Blender file that has never been saved."""
    objects: tuple[str, ...] = ()
    collection: str = ""
    """With neither objects nor a collection, all that would render is taken."""
    scene: str = ""
    """Empty for the active one."""
    material: str = ""
    """Take this material's images, in place of any objects."""
    image: str = ""
    """Take this image of a .blend."""
    role: str = ""
    """Where the source is another bake, take only this map of it."""
    is_given: bool = True
    """A kind that needs no source may have none."""

    @property
    def is_on_disk(self) -> bool:
        """Whether it is images, folders or a bake, and no file of models."""
        return any(is_image(path.name) or path.is_dir() for path in self.files)

    @property
    def is_picked(self) -> bool:
        """Whether it is a part of its file."""
        return bool(self.objects or self.collection or self.image or self.material)

    @property
    def label(self) -> str:
        return ", ".join(path.name for path in self.files) or "The unsaved file"


NO_SOURCE = Source(is_given=False)


@dataclass(frozen=True)
class Job:
    kind: str
    name: str
    source: Source
    settings: Any
    common: Common
    inputs: dict[str, Source] = field(default_factory=dict)
    """The kind's further inputs that were given, by name."""
    ledger: Path | None = None
    """Absolute. Where the kind's ledger is kept, besides the bake's own folder."""
    budget: Budget = field(default=Budget(), compare=False)
    """It changes no file, so jobs that differ only in it are equal."""
    may_write_ledger: bool = field(default=True, compare=False, repr=False)
    """False where only a file, and not the user, has said that the ledger lies outside the output."""

    def __post_init__(self) -> None:
        """The name becomes a folder, and the start of each file's name."""
        name = self.name
        if rule := name_rule(name):
            raise InputError(f"{name!r} cannot name a bake. {rule}")
        if len(name.encode()) > LONGEST_NAME:
            raise InputError(f"The name {name[:40]!r}… is too long. Use at most {LONGEST_NAME} bytes.")

    @property
    def label(self) -> str:
        """What a message about the job's source starts with."""
        return next((source.label for source, _ in self.sources().values()), self.name)

    def sources(self) -> dict[str, tuple[Source, Takes]]:
        """All that it reads, with what each may be. The main source comes first, and its name is empty."""
        baker = baker_of(self.kind)
        main = {"": (self.source, baker.takes)} if self.source.is_given else {}
        return main | {
            each.name: (self.inputs[each.name], each.takes) for each in baker.inputs if each.name in self.inputs
        }

    @property
    def opened(self) -> Source | None:
        """The source whose files Blender must have open. A further input that is a whole file is imported beside it."""
        sources = {name: source for name, (source, _) in self.sources().items() if not source.is_on_disk}
        return next((each for name, each in sources.items() if not name or each.is_picked), None)

    @property
    def needs_blender(self) -> bool:
        """Only a kind that takes maps can do without, and only while all that it reads is maps on disk."""
        are_maps = all(source.is_on_disk and Takes.MAPS in takes for source, takes in self.sources().values())
        return not (are_maps and Takes.MAPS in baker_of(self.kind).takes)

    def values(self) -> dict[str, Any]:
        """All settings, as `make_job` takes them."""
        return dataclasses.asdict(self.settings) | dataclasses.asdict(self.common)


def make_job(
    kind: str,
    name: str,
    source: Source,
    values: Mapping[str, object],
    inputs: Mapping[str, Source] | None = None,
    ledger: Path | None = None,
    budget: Budget | None = None,
) -> Job:
    """From plain values, the kind's own and the common ones together. With no name, it is STEM_KIND."""
    baker = baker_of(kind)
    if baker.needs_source and not source.is_given:
        raise InputError(f"{kind} needs a source. Name one: see bakehouse {kind} --help.")
    if source.is_given and not baker.takes:
        raise InputError(f"{kind} is made from its settings alone, and takes no source. Leave out {source.label}.")
    for key in (inputs or {}).keys() - {each.name for each in baker.inputs}:
        raise unknown("input", key, (each.name for each in baker.inputs))
    settings = baker.settings
    own, common = ({each.name for each in describe(declared)} for declared in (settings, Common))
    for key in values.keys() - own - common:
        raise unknown("setting", key, own | common)
    return Job(
        kind,
        name or (default_name(stem_of_source(source), kind) if source.is_given else kind),
        source,
        parse_settings(settings, {key: values[key] for key in own & values.keys()}),
        parse_settings(Common, {key: values[key] for key in common & values.keys()}),
        dict(inputs or {}),
        ledger and ledger.resolve(),
        budget or Budget(),
    )


def source_at(paths: Iterable[Path], **picked: Any) -> Source:
    """From paths as a user gives them. One that ends in `:ROLE` names a map of a bake."""
    files, role = [], ""
    for path in paths:
        folder, _, ending = path.name.rpartition(":")
        if folder and not path.exists() and not is_file_name(path.name):
            path, role = path.parent / folder, ending  # noqa: PLW2901
        files.append(path.resolve())
    return Source(tuple(files), role=role, **picked)


def input_at(given: Sequence[str | Path], holder: Source, folder: Path = Path()) -> Source:
    """A further input as a user gives it: a file, another bake, or else objects of the main source's file."""
    paths = [folder / str(each).replace("\\", "/") for each in given]
    if not any(is_file_name(path.name) or (source_at([path]).files[0] / RECORD_NAME).is_file() for path in paths):
        return Source(holder.files, tuple(sorted(set(map(str, given)))), scene=holder.scene)
    if len(paths) > 1:
        raise InputError(f"An input is one file, or objects of the source's file: got {', '.join(map(str, given))}.")
    return source_at(paths)


def is_file_name(name: str) -> bool:
    return name.lower().endswith(MODEL_SUFFIXES) or is_image(name)


def stem_of_source(source: Source) -> str:
    """The maps of one set are named after what their names share."""
    if source.material or source.image:
        return source.material or stem_of(source.image)
    if not source.files:
        return next(iter(source.objects), "untitled")
    stems = [path.name if path.is_dir() else path.stem for path in sorted(source.files)]
    if source.is_on_disk and len(stems) > 1:
        shared = os.path.commonprefix(stems)  # noqa: RUF071
        return re.sub(r"[\W_]+[^\W_]*$", "", shared) or source.files[0].parent.name
    return stems[0] if source.is_on_disk else source.files[0].stem


def default_name(stem: str, kind: str) -> str:
    return f"{usable(stem).lstrip('. ')}_{kind}"


def folded(name: str) -> str:
    """Names that fold alike are one folder on Windows or macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def require_distinct(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if folded(name) in seen:
            raise InputError(
                f"The bakes {seen[folded(name)]!r} and {name!r} would share a folder if case is ignored. Rename one."
            )
        seen[folded(name)] = name
