"""What makes a bake's folder work in a Godot project: its materials, its scenes and its import settings."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..core.baked import Baked
from ..core.file_hash import file_hash
from ..core.glb import Glb
from ..core.images import decode_image, write_image
from ..core.targets import Target
from ..core.texture import to_rgba
from ..shading.engines.godot_imports import mesh_import, texture_import
from ..shading.engines.godot_text import Document, Made, section
from ..shading.material import Material, OwnMap
from .godot_looks import LentMap, look_of
from .import_settings import SOURCE_MAP, texture_settings
from .record import File

NO_SHADOWS, SHADOWS_ONLY = 0, 3
NOT_IN_NODE_NAMES = re.compile(r'[.:@/"%]')


def importable_name(name: str) -> str:
    """Godot cannot import a file with a double quote in its name, though it can from such a folder."""
    return name.replace('"', "'")


def add_godot_files(name: str, baked: Baked, material: Material, files: dict[str, File]) -> None:
    """Writes them beside `files`, and adds to those all but the `.import` files, which become Godot's."""
    project = _Project(name, baked, material, files)
    levels = {role for file in files.values() for role in file.import_settings.get("levels", ())}
    for role, file in list(files.items()):
        if role in baked.chains or (file.import_settings.get("runtime_shader") and role not in levels):
            project.add_scene(role)
    if not baked.meshes:
        project.add_plane("scene", "shader")
    for role, other in material.others.items():
        if role not in baked.meshes and not other.is_second_pass:
            project.add_plane(f"{role}_scene", f"{role}_shader")
    for file in files.values():
        if write := texture_import if "srgb" in file.import_settings else file.path.suffix == ".glb" and mesh_import:
            file.path.with_name(f"{file.path.name}.import").write_bytes(write(file.import_settings).encode())


class _Project:
    def __init__(self, name: str, baked: Baked, material: Material, files: dict[str, File]) -> None:
        self.name, self.baked, self.material, self.files = name, baked, material, files
        self.written: dict[Any, str] = {}
        """The names of files, by what they were made from, so that levels share their materials."""

    def add_plane(self, role: str, shader: str) -> None:
        scene = Document("gd_scene")
        worn = scene.file("Material", self._material_file(shader, {}, None))
        values = {"mesh": Made("SubResource", ("plane",)), "material_override": worn}
        plane = section("sub_resource", type="PlaneMesh", id="plane")
        node = section("node", values, name=_node_name(self.name), type="MeshInstance3D")
        self._add(role, ".tscn", scene.text(plane, node))

    def add_scene(self, role: str) -> None:
        """A mesh with its levels, or a chain. They share one box, since Godot measures distances to its centre."""
        settings, scene = self.files[role].import_settings, Document("gd_scene")
        roles = [role, *settings.get("levels", ())]
        meshes = self.baked.chains[role].levels if role in self.baked.chains else [self.baked.meshes[role]]
        points, margin = np.concatenate([each.positions for each in meshes]), settings["bounds_margin"]
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        late = float(np.linalg.norm(low + high)) / 2  # Levels count from the origin, and would pop if early.
        starts = settings.get("lod_distances") or [0.0, *(each + late for each in settings.get("levels", {}).values())]
        ranges = zip(starts, [*starts[1:], 0.0], strict=True)
        nodes = [section("node", name=_node_name(self.name), type="Node3D")]
        for level in roles:
            path = self.files[level].path
            nodes.append(section("node", name=level, parent=".", instance=scene.file("PackedScene", path.name)))
            glb = Glb.read(path)
            for node in (each for each in glb.document["nodes"] if "mesh" in each):
                begin, end = next(ranges)
                values: dict[str, Any] = {"custom_aabb": Made("AABB", (*low, *(high - low)))}
                values |= {"visibility_range_begin": begin, "visibility_range_end": end} if len(starts) > 1 else {}
                values |= self._worn(level, glb, scene) if settings.get("runtime_shader") else {}
                name, parent = _node_name(node["name"]), level
                if "skin" in node:  # Godot moves it under the skeleton. No fixed box would hold its poses.
                    parent, values["extra_cull_margin"] = f"{level}/{name}_root/Skeleton3D", margin
                    del values["custom_aabb"]
                nodes.append(section("node", values, name=name, parent=parent))
        self._add("scene" if role == "mesh" else f"{role}_scene", ".tscn", scene.text(*nodes))

    def _worn(self, role: str, glb: Glb, scene: Document) -> dict[str, Any]:
        settings = self.files[role].import_settings
        shader = settings.get("shader", "shader")
        material = self.material.by_file[shader]
        values: dict[str, Any] = {"cast_shadow": SHADOWS_ONLY} if material.shadows_only else {}
        values |= {} if material.casts_shadows else {"cast_shadow": NO_SHADOWS}
        for surface, primitive in enumerate(glb.primitives):
            source = glb.document["materials"][primitive["material"]] if "material" in primitive else {}
            lent = (glb, source) if "extras" in source and "maps" not in settings else None
            name = self._material_file(shader, settings.get("maps", {}), lent)
            values[f"surface_material_override/{surface}"] = scene.file("Material", name)
        return values

    def _map_file(self, lent: LentMap) -> str:
        """No material can refer to an image inside a mesh's file, so it gets a file of its own."""
        key = lent.encoded, lent.content, lent.has_alpha
        if key not in self.written:
            pixels = to_rgba(decode_image(lent.encoded))
            role, path = self._free(lent.stem, ".png")
            write_image(path, pixels if lent.has_alpha else pixels[..., :3])
            settings = texture_settings(OwnMap(lent.content), Target.GODOT)
            self.files[role] = File(path, file_hash(path), settings | {SOURCE_MAP: True, "fix_alpha_border": True})
            self.written[key] = path.name
        return self.written[key]

    def _material_file(
        self, shader: str, own_roles: Mapping[str, str], lent: tuple[Glb, Mapping[str, Any]] | None, *passes: str
    ) -> str:
        """`shader` and the `passes` that follow it are roles. `lent` is one of the source's materials, in its file."""
        material = self.material.by_file[shader]
        values, lent_maps = look_of(material, *lent) if lent and material.wears_source else ({}, {})
        roles = self.files[shader].import_settings["maps"] | dict(own_roles)
        maps = {key: self.files[each].path.name for key, each in roles.items()}
        maps |= {key: self._map_file(each) for key, each in lent_maps.items()}
        resource = Document("gd_resource", type="ShaderMaterial")
        head = {"shader": resource.file("Shader", self.files[shader].path.name)}
        if following := material.second_passes or passes:
            head["next_pass"] = resource.file("Material", self._material_file(following[0], {}, lent, *following[1:]))
        values = {**values, **{f"{key}_map": resource.file("Texture2D", name) for key, name in maps.items()}}
        uniforms = {f"shader_parameter/{key}": each for key, each in values.items()}
        text = resource.text(section("resource", head | uniforms))
        if text not in self.written:
            self.written[text] = self._add(shader.replace("shader", "material"), ".tres", text)
        return self.written[text]

    def _add(self, stem: str, suffix: str, text: str) -> str:
        role, path = self._free(stem, suffix)
        path.write_bytes(text.encode())
        self.files[role] = File(path, file_hash(path), {"engine_rewrites": True})
        return path.name

    def _free(self, stem: str, suffix: str) -> tuple[str, Path]:
        roles = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        role = next(each for each in roles if each not in self.files)
        return role, self.files["shader"].path.with_name(importable_name(f"{self.name}_{role}{suffix}"))


def _node_name(name: str) -> str:
    return NOT_IN_NODE_NAMES.sub("_", name)
