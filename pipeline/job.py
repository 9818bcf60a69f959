"""A job: a kind, a name, sources, settings and a target. The panel, the flags and the API all make the same one."""

import dataclasses
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..core.errors import InputError
from ..core.map_names import is_image, stem_of
from ..core.placement import Origin, Placement
from ..core.settings import describe, parse_settings, setting, unknown
from ..core.targets import Target

LONGEST_NAME = 160
"""In UTF-8 bytes. A file's name may have 255, and takes a role and a suffix too."""
NOT_IN_NAMES = re.compile(r"[/\\\x00-\x1f\x7f\ud800-\udfff]")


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

    @property
    def placement(self) -> Placement:
        return Placement(self.origin, self.scale)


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

    @property
    def is_on_disk(self) -> bool:
        """Whether it is images, folders or a bake, for which Blender opens nothing."""
        return any(is_image(path.name) or path.is_dir() for path in self.files)

    @property
    def label(self) -> str:
        return ", ".join(path.name for path in self.files) or "The unsaved file"


@dataclass(frozen=True)
class Job:
    kind: str
    name: str
    source: Source
    settings: Any
    common: Common

    def __post_init__(self) -> None:
        """The name becomes a folder, and the start of each file's name."""
        name = self.name
        if NOT_IN_NAMES.search(name) or not name or name.startswith(".") or name != name.strip().rstrip("."):
            raise InputError(
                f"{name!r} cannot name a bake. Use a name with no slash, and with no dot or space at either end."
            )
        if len(name.encode()) > LONGEST_NAME:
            raise InputError(f"The name {name[:40]!r}… is too long. Use at most {LONGEST_NAME} bytes.")

    def values(self) -> dict[str, Any]:
        """All settings, as `make_job` takes them."""
        return dataclasses.asdict(self.settings) | dataclasses.asdict(self.common)


def make_job(kind: str, name: str, source: Source, values: Mapping[str, object]) -> Job:
    """From plain values, the kind's own and the common ones together. With no name, it is STEM_KIND."""
    settings = baker_of(kind).settings
    own, common = ({each.name for each in describe(declared)} for declared in (settings, Common))
    for key in values.keys() - own - common:
        raise unknown("setting", key, own | common)
    return Job(
        kind,
        name or default_name(_stem(source), kind),
        source,
        parse_settings(settings, {key: values[key] for key in own & values.keys()}),
        parse_settings(Common, {key: values[key] for key in common & values.keys()}),
    )


def source_at(paths: Iterable[Path], **picked: Any) -> Source:
    """From paths as a user gives them. One that ends in `:ROLE` names a map of a bake."""
    files, role = [], ""
    for path in paths:
        folder, _, ending = path.name.rpartition(":")
        if folder and not path.exists() and (path.parent / folder).is_dir():
            path, role = path.parent / folder, ending  # noqa: PLW2901
        files.append(path.resolve())
    return Source(tuple(files), role=role, **picked)


def _stem(source: Source) -> str:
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
    return f"{NOT_IN_NAMES.sub('_', stem).lstrip('. ')}_{kind}"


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
