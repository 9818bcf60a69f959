"""How a baker declares itself. Cheap to import: `--help` and enabling the add-on read every declaration."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import TYPE_CHECKING, Any

from ..core.frames import Span
from ..core.lit import Lit
from ..core.placement import Origin

if TYPE_CHECKING:
    from pathlib import Path

    import bpy

    from ..core.baked import Baked
    from ..core.findings import Finding
    from ..core.progress import Progress
    from ..core.targets import Target
    from ..shading.material import Material
    from .stored import Stored


class Takes(Flag):
    """What a baker's source can be."""

    MODEL = auto()
    MAPS = auto()
    MOTION = auto()
    MOVING = MODEL | MOTION
    """Objects, empties and force fields over the baker's `frames`, as a Motion."""
    CURVES = auto()
    """With MODEL: the source is Curves, which need no faces."""


class Reads(Enum):
    """How much of a model decides a bake. No more than that makes it stale, or can be a reason to refuse it."""

    SHAPES = auto()
    """Its faces and where they are, with any rig."""
    NAMES = auto()
    """Also its UVs, and the names of its objects and materials."""
    LOOKS = auto()
    """Also all that its materials draw."""


class Group(Enum):
    """A heading of the Add menu, with its icon."""

    DISTANCE = "Distant Models", "MOD_DECIM"
    PLANTS = "Plants", "STRANDS"
    SURFACES = "Surfaces", "TEXTURE"
    MOTION = "Motion", "FORCE_WIND"
    ENVIRONMENT = "Environment", "WORLD"
    CHARACTERS = "Characters", "OUTLINER_OB_ARMATURE"


class Suits(Flag):
    """What a selection can be. It is often several of these, and a kind that names any of them is offered first."""

    NOTHING = auto()
    MODEL = auto()
    """Anything with faces."""
    PIECES = auto()
    """Several objects with faces."""
    PLANT = auto()
    """It has a material with a cut-out, or something in it is named like a part of a plant."""
    GROUND = auto()
    """Far wider than it is high."""
    MAPS = auto()
    """The active material uses images, or the Image Editor shows one."""
    HEIGHTS = auto()
    """One of those images is a height map."""
    ANIMATED = auto()
    """It has keys, constraints or a rigid body."""
    FORCE_FIELD = auto()
    CURVE = auto()
    """One that has no faces."""


@dataclass(frozen=True)
class Input:
    """A further input, which may be left out. Its name is its flag."""

    name: str
    help: str
    takes: Takes
    many: bool = False
    """It may be several objects, or a collection."""
    suits: Suits = Suits(0)
    """What a selected object is like, if Add Bake should put it here and not into the source."""
    bake_of: str = ""
    """It is another bake, of this kind."""
    is_placed: bool = True
    """Where it stands counts. One that only lends its material does not give the bake its origin."""


@dataclass(frozen=True)
class Sources:
    """The source of a baker that has further inputs, or that needs none. Each is a Model, a Motion or Maps."""

    main: Any
    """None where there is no source."""
    named: Mapping[str, Any]
    """Those that were given."""


@dataclass(frozen=True)
class Run:
    """What a bake knows besides its source and its settings."""

    seed: int
    target: Target
    """For its limits and its types of texel. Its axes, unit and green are applied to the result afterwards."""
    progress: Progress
    ledger: Any = None
    """What the last bake left in the baker's ledger, as JSON holds it. A user may have edited it."""


@dataclass(frozen=True)
class Steps:
    """A baker's own work. Settings are an instance of its settings class, and the source a Model, Maps or Sources."""

    bake: Callable[[Any, Any, Run], Baked]
    """From the source and the settings. Writes no file."""
    material: Callable[[Any, Baked], Material]
    """The runtime shader for these settings and this result."""
    check: Callable[[Stored, Any], Iterable[Finding]]
    """Holds the files on disk against the source."""
    show: Callable[[Stored, Any, float, bpy.types.Collection], None]
    """Puts the result into the user's scene: beside a model, at a bearing from +X, or else at the 3D cursor."""
    preview: Callable[[Stored, Any, Path], list[Path]]
    """Renders pictures into a folder, and saves a .blend there."""
    show_parts: Callable[[Any, Any, float, bpy.types.Collection], None] | None = None
    """From the source and the settings, at a bearing: what the bake would take for its parts."""
    editable_copy: Callable[[Any, Any, float, bpy.types.Collection], dict[str, Any]] | None = None
    """The same as objects for the artist to correct. Gives the settings that keep those as they are."""
    assign_ids: Callable[[Any, Any], tuple[int, int]] | None = None
    """From the source and the ledger: writes IDs into the user's objects. Gives how many pieces took one, of all."""
    destroy: Callable[[str, Any, bool], int] | None = None
    """In a job's preview: the pieces of some source objects, or with None all; or restores them. Gives how many."""
    pick: Callable[[str, Any, Any, bool], int] | None = None
    """The same for the first piece on a ray of the world, from its origin and direction. Gives the ID, or 0."""
    node_material: Callable[[Any, Baked], Material] | None = None
    """In place of `material` for an artist's node group, if that may be more than Blender's nodes can hold."""


def later(module: str, name: str) -> Callable[..., Any]:
    """A step that is imported when it is first run. A bake of images on disk then never loads Blender."""

    def step(*args: Any) -> Any:
        return getattr(importlib.import_module(module), name)(*args)

    return step


@dataclass(frozen=True)
class Error:
    """What a budget's `error` limits: one of the check's findings, made by `at_most` or `at_least`."""

    finding: str
    meaning: str
    """With its unit, as in "the distance from the source in metres"."""
    of: Callable[[float], float] = float
    """From what the finding measured."""


@dataclass(frozen=True)
class Baker:
    """One kind of bake. The command, the panel, recipes and the manual's tables are all made from this."""

    kind: str
    settings: type
    """A frozen dataclass of `setting` fields, whose docstring says what the kind is for."""
    version: int
    """Raise it when the same job would give a different result, so that older bakes are made again."""
    load: Callable[[], Steps]
    """Imports the algorithm, on first use."""
    takes: Takes = Takes.MODEL
    passes_through: bool = False
    """Its output holds the source's own mesh and materials."""
    reads: Reads = Reads.LOOKS
    takes_fog: bool = False
    """A mesh whose material is only a volume is a shape like any other."""
    at_rest: bool = False
    """Its models are read in their rest pose, each with its `rig`."""
    wraps: bool = False
    """It hands on another bake as it is, which therefore need not hold a whole model."""
    has_parts: bool = False
    """Its steps have `show_parts` and `editable_copy`."""
    inputs: tuple[Input, ...] = ()
    needs_source: bool = True
    ledger: str = ""
    """The role of a document that each bake hands on to the next."""
    origin: Origin = Origin.AUTO
    """What `--origin auto` stands for."""
    frames: Callable[[Any], Span | None] = lambda _settings: None
    """From the settings: the frames at which to sample what moves. With None, that is a Model like any other."""
    admit: Callable[[Any, int, Target], object] | None = None
    """From the settings and the count of those frames: refuses what will not fit, before any of them is sampled."""
    lit: Callable[[Any], Lit] | None = None
    """From the settings: what it reads of the scene's light, which its Model then has in `lightings`."""
    group: Group = Group.DISTANCE
    purpose: str = ""
    """Its line in the Add menu, of at most 44 characters."""
    suits: Suits = Suits.MODEL
    figures: tuple[str, ...] = ()
    """What the panel says of a bake: format strings over its metrics. One that is missing, or 0, is left out."""
    features: tuple[str, ...] = ()
    """Functions of its shader that the shader editor's Add menu offers one by one, on the bake's own textures."""
    has_meshes: bool = True
    """Some settings give it a mesh, so that a budget of vertices can apply."""
    error: Error | None = None

    @property
    def takes_faceless(self) -> bool:
        """A level that is given for the sake of an input also holds its source: empties, say, or curves."""
        return bool(self.takes & (Takes.MOTION | Takes.CURVES))

    def reads_for(self, roles: Container[str]) -> Reads:
        """For a bake with these files. A mesh that passes through takes its materials along."""
        return Reads.LOOKS if self.passes_through and "mesh" in roles else self.reads

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.settings) or "").splitlines()[0]
