"""A job: a kind, a name, sources, settings and a target. The panel, the flags and the API all make the same one."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..bakers import baker_of
from ..core.errors import InputError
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
    stem = source.files[0].stem if source.files else next(iter(source.objects), "untitled")
    return Job(
        kind,
        name or default_name(stem, kind),
        source,
        parse_settings(settings, {key: values[key] for key in own & values.keys()}),
        parse_settings(Common, {key: values[key] for key in common & values.keys()}),
    )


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
