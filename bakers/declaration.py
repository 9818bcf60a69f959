"""How a baker declares itself. Cheap to import: `--help` and enabling the add-on read every declaration."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathlib import Path

    import bpy

    from ..core.arrays import Array
    from ..core.baked import Baked
    from ..core.findings import Finding
    from ..core.progress import Progress
    from ..scene.model import Model
    from ..shading.material import Material
    from .stored import Stored


@dataclass(frozen=True)
class Steps:
    """A baker's own work. Settings are an instance of its settings class."""

    bake: Callable[[Model, Any, int, Progress], Baked]
    """From the source, the settings and the seed. Writes no file, and knows no target."""
    material: Callable[[Any], Material]
    """The runtime shader for these settings."""
    check: Callable[[Stored, Model], Iterable[Finding]]
    """Holds the files on disk against the source."""
    show: Callable[[Stored, Array, float, bpy.types.Collection], None]
    """Puts the result beside its source, in the user's scene, given `Model.place()` and a bearing from +X."""
    preview: Callable[[Stored, Model, Path], list[Path]]
    """Renders pictures into a folder, and saves a .blend there."""


@dataclass(frozen=True)
class Baker:
    kind: str
    settings: type
    """A frozen dataclass of `setting` fields, whose docstring says what the kind is for."""
    version: int
    """Raise it when the same job would give a different result, so that older bakes are made again."""
    load: Callable[[], Steps]
    """Imports the algorithm, on first use."""

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.settings) or "").splitlines()[0]
