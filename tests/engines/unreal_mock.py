"""Unreal's `unreal` module, as far as the import script needs it.

Each class, property, enum value and method that the script uses must be in the stub that the 5.6 editor generates
(the package unreal-stub, which is read as text and never run), and each property must get a value of its type.
"""

import functools
import importlib.metadata
import re
from pathlib import Path
from typing import NamedTuple

PLAIN = {"bool": bool, "str": str, "float": (float, int)}


@functools.cache
def stub():
    return "\n" + Path(importlib.metadata.distribution("unreal-stub").locate_file("unreal/unreal.py")).read_text(
        "utf-8"
    )


@functools.cache
def declaration(kind):
    """With those of its bases."""
    start = stub().find(f"\nclass {kind}(")
    assert start >= 0, f"Unreal has no class {kind}"
    text = stub()[start : stub().index("\nclass ", start + 1)]
    base = re.match(r"\nclass \w+\((\w+)", text)[1]
    return text + ("" if base in ("_WrapperBase", "object") else declaration(base))


class Choice(NamedTuple):
    kind: str
    name: str


class Thing:
    """An instance of one of Unreal's classes."""

    def __init__(self, kind, editor, *arguments):
        declaration(kind)
        self.kind, self.editor, self.arguments, self.values = kind, editor, arguments, {}

    def _type_of(self, name):
        found = re.search(rf"- ``{name}`` \((.+?)\):  \[Read-Write\]", declaration(self.kind))
        assert found, f"{self.kind} has no writable property {name}"
        return found[1]

    def set_editor_properties(self, properties):
        for name, value in properties.items():
            wanted = self._type_of(name)
            assert (
                isinstance(value, PLAIN[wanted]) if wanted in PLAIN else f"class {wanted}(" in declaration(value.kind)
            )
        self.values |= properties

    def get_editor_property(self, name):
        return self.values.setdefault(name, Thing(self._type_of(name), self.editor))

    def __getattr__(self, name):
        if name.isupper():
            assert f"\n    {name}: {self.kind} " in declaration(self.kind), f"{self.kind} has no {name}"
            return Choice(self.kind, name)
        signature = re.search(rf"\n    def {name}\((.*)\)", declaration(self.kind))
        assert signature, f"{self.kind} has no method {name}"

        def call(*arguments, **named):
            assert all(f" {key}:" in signature[1] for key in named) and len(arguments) <= signature[1].count(":")
            return getattr(self.editor, name)(self, *arguments)

        return call


class _Class(type):
    def __call__(cls, *arguments):
        return Thing(cls.__name__, cls.editor, *arguments)

    def __instancecheck__(cls, thing):
        return f"class {cls.__name__}(" in declaration(thing.kind)

    def __getattr__(cls, name):
        return getattr(cls(), name)


class Module:
    def __init__(self, editor):
        self.editor = editor

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        if name[0].isupper():
            return _Class(name, (), {"editor": self.editor})
        assert f"\ndef {name}(" in stub(), f"Unreal has no function {name}"
        return getattr(self.editor, name)


class Editor:
    """What the calls do. A method's first argument is the object or the class that it was called on."""

    def __init__(self, project):
        self.project, self.assets, self.saved, self.logged = project, {}, [], []

    def log(self, text):
        self.logged.append(text)

    def get_editor_subsystem(self, kind):
        return kind()

    def project_dir(self, _):
        return str(self.project)

    def convert_relative_path_to_full(self, _, path):
        return path

    def get_asset_tools(self, _):
        return Thing("AssetTools", self)

    def import_asset_tasks(self, _, tasks):
        for task in tasks:
            path, options = Path(task.values["filename"]), task.values.get("options")
            if path.is_file():
                kind = (
                    ("SkeletalMesh" if options.values["import_as_skeletal"] else "StaticMesh")
                    if options
                    else "Texture2D"
                )
                self.assets[path] = asset = Thing(kind, self)
                asset.task, asset.builds = task, {}

    def get_objects(self, task):
        return [each for each in self.assets.values() if each.task is task]

    def save_loaded_asset(self, _, asset):
        self.saved.append(asset)

    def get_lod_count(self, _, mesh):
        return 2

    def get_lod_build_settings(self, _, mesh, level):
        return Thing("Skeletal" * (mesh.kind == "SkeletalMesh") + "MeshBuildSettings", self)

    def set_lod_build_settings(self, _, mesh, level, build):
        mesh.builds[level] = build.values

    def set_lod_screen_sizes(self, _, mesh, sizes):
        mesh.screen_sizes = sizes
