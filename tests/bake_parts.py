"""The arrays that a bake's files hold, each with a way to write it back and leave the rest of its file alone."""

import array
import copy
import importlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from build import edit_record

from bakehouse.core.glb import Glb
from bakehouse.core.glb_file import COMPONENTS
from bakehouse.core.images import read_image, write_image
from bakehouse.core.map_names import is_image
from bakehouse.scene.fbx_tree import ADDERS

GLB_LAYERS = {"POSITION": "positions", "NORMAL": "normals"}
FBX_LAYERS = {
    b"LayerElementNormal": ("normals", b"Normals", b"NormalsIndex", 3),
    b"LayerElementUV": ("uv", b"UV", b"UVIndex", 2),
    b"LayerElementColor": ("color", b"Colors", b"ColorIndex", 4),
}


@dataclass(frozen=True)
class Part:
    role: str
    """Its file's, or `record` for the shader's values in bake.json."""
    name: str
    form: str
    """texels, flag, positions, normals, uv, filler, color, data, joints, keys, number or text."""
    values: np.ndarray
    write: Callable[[np.ndarray], None]
    places: tuple[str, ...] = ()
    """Of vertex data: where each component is. For a scalar, then the place that shares its UV channel."""
    width: int = 0
    """Of vertex data: how many of the places are its own."""


def parts_of(bake):
    """A fault in a writer touches all files alike, so the role `all` joins what several meshes have in common."""
    parts, alike = list(_single_parts(bake)), {}
    for part in (each for each in parts if each.form in ("positions", "uv", "color", "data")):
        alike.setdefault((part.name, part.form), []).append(part)
    return parts + [_joined(each) for each in alike.values() if len(each) > 1]


def _joined(parts):
    def write(values):
        for part, own in zip(parts, np.split(values, np.cumsum([len(each.values) for each in parts])), strict=False):
            part.write(own)

    return replace(parts[0], role="all", values=np.concatenate([each.values for each in parts]), write=write)


def _single_parts(bake):
    for role, file in bake.files.items():
        if is_image(file.path.name):
            yield Part(role, "texels", "texels", read_image(file.path), partial(write_image, file.path))
            flag = np.array(file.import_settings["srgb"])
            yield Part(role, "import", "flag", flag, _setter(bake, "files", role, "import", "srgb"))
        elif file.path.suffix in (".glb", ".fbx"):
            yield from _mesh_parts(bake, role)
            for name in filter(file.import_settings.get, ("lod_distances", "bounds_margin")):
                values = np.array(file.import_settings[name])
                yield Part(role, name, "number", values, _setter(bake, "files", role, "import", name))
        elif file.path.suffix == ".json":
            yield from _document_parts(role, file.path)
        elif role.endswith(("shader", "include")):
            yield from _shader_parts(bake, role, file.path)
    for name, value in bake.shader.items():
        yield Part("record", name, "number", np.array(value), _setter(bake, "shader", name))


def _shader_parts(bake, role, path):
    """The numbers of its text that are lengths or weights of bake.json's."""
    known = {abs(each) for value in bake.shader.values() for each in np.ravel(value).tolist() if each % 0.5}
    pieces = re.split(r"(\d+\.\d+(?:e-?\d+)?)", path.read_text("utf-8"))
    places = [at for at in range(1, len(pieces), 2) if float(pieces[at]) in known]

    def write(values):
        changed = dict(zip(places, map(str, values), strict=True))
        path.write_bytes("".join(changed.get(at, piece) for at, piece in enumerate(pieces)).encode())

    if places:
        yield Part(role, "constants", "text", np.array([float(pieces[at]) for at in places]), write)


def _setter(bake, *keys):
    def write(values):
        edit_record(bake.folder, lambda record: _put(record, keys, values.tolist()))

    return write


def _put(tree, keys, value):
    for key in keys[:-1]:
        tree = tree[key]
    tree[keys[-1]] = value


def _document_parts(role, path):
    """All the numbers under one key are one part, whichever row they are in."""
    document, found = json.loads(path.read_bytes()), {}
    for keys, value in _numbers(document, ()):
        found.setdefault((keys[-1], np.shape(value)), {})[keys] = value

    def write(places, values):
        changed = copy.deepcopy(document)
        for keys, value in zip(places, values, strict=True):
            _put(changed, keys, value.reshape(np.shape(places[keys])).tolist())
        path.write_text(json.dumps(changed), "utf-8")

    for (name, shape), places in found.items():
        values = np.array(list(places.values())).reshape(len(places), *(shape or (1,)))
        yield Part(role, name, "number", values, partial(write, places))


def _numbers(tree, keys):
    if isinstance(tree, dict) or (isinstance(tree, list) and any(isinstance(each, dict) for each in tree)):
        for key, each in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from _numbers(each, (*keys, key))
    elif (
        keys and np.array(tree, object).size and all(type(each) in (int, float) for each in np.array(tree, object).flat)
    ):
        yield keys, tree


def _mesh_parts(bake, role):
    path = bake.files[role].path
    file = GlbFile(path) if path.suffix == ".glb" else FbxFile(path, bake.job.common.target)
    yield from (Part(role, name, name, values, write) for name, values, write in file.skin())
    for index, layers in enumerate(file.meshes):
        prefix, write = f"{index} " * (len(file.meshes) > 1), partial(file.write, index)
        held = {name: places for name, places in bake.channels.items() if _layer(places[-1])[0] in layers}
        with_data = {_layer(place)[0] for places in held.values() for place in places}
        for name, values in layers.items():
            is_copy = name == "uv1" and "uv2" in with_data and np.array_equal(values, layers["uv0"])
            is_filler = is_copy or (name.startswith("uv") and bool(with_data) and not np.ptp(values, axis=0).any())
            if name not in with_data or name == "color0":
                form = "filler" if is_filler else name.rstrip("0123456789")
                yield Part(role, prefix + name, form, values, lambda new, name=name, write=write: write({name: new}))
        for name, own in held.items():
            places = (*own, own[0][:-1] + "yx"[_layer(own[0])[1]]) if len(own) == 1 and "uv" in own[0] else tuple(own)
            values = np.stack([layers[layer][:, axis] for layer, axis in map(_layer, places)], axis=1)
            yield Part(
                role, prefix + name, "data", values, partial(_write_data, write, layers, places), places, len(own)
            )


def _layer(place):
    layer, _, axis = place.partition(".")
    return ("color0", "rgba".index(axis)) if layer == "color" else (layer, "xy".index(axis))


def _write_data(write, layers, places, values):
    changed = {layer: layers[layer].copy() for layer, _ in map(_layer, places)}
    for (layer, axis), column in zip(map(_layer, places), values.T, strict=True):
        changed[layer][:, axis] = column
    write(changed)


class GlbFile:
    """`meshes` holds each one's layers by name, with a row a vertex."""

    def __init__(self, path):
        self.path, self.content, self.glb = path, path.read_bytes(), Glb.read(path)
        self.accessors = [self._accessors(mesh["primitives"]) for mesh in self.glb.document["meshes"]]
        self.meshes = [
            {name: np.concatenate(list(map(self.glb.values, each))) for name, each in mesh.items()}
            for mesh in self.accessors
        ]

    @staticmethod
    def _accessors(primitives):
        return {
            GLB_LAYERS.get(key) or key.replace("TEXCOORD_", "uv").replace("COLOR_", "color"): [
                each["attributes"][key] for each in primitives
            ]
            for key in primitives[0]["attributes"]
            if key.startswith((*GLB_LAYERS, "TEXCOORD", "COLOR"))
        }

    def skin(self):
        """Which bone moves each vertex, and the keys of the bones' places."""
        document = self.glb.document
        primitives = [each["attributes"] for mesh in document["meshes"] for each in mesh["primitives"]]
        found = {"joints": [each["JOINTS_0"] for each in primitives if "JOINTS_0" in each]}
        found["keys"] = [
            clip["samplers"][channel["sampler"]]["output"]
            for clip in document.get("animations", ())
            for channel in clip["channels"]
            if channel["target"]["path"] == "translation"
        ]
        for name, accessors in (each for each in found.items() if each[1]):
            values = np.concatenate(list(map(self.glb.values, accessors)))
            yield name, values, lambda new, accessors=accessors: self._write([(accessors, new)])

    def write(self, index, layers):
        self._write([(self.accessors[index][name], values) for name, values in layers.items()])

    def _write(self, changes):
        content, document = bytearray(self.content), self.glb.document
        for accessors, values in changes:
            first = 0
            for accessor in (document["accessors"][each] for each in accessors):
                data = values[first : first + accessor["count"]].astype(COMPONENTS[accessor["componentType"]]).tobytes()
                start = len(content) - len(self.glb.binary) + accessor.get("byteOffset", 0)
                start += document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
                content[start : start + len(data)], first = data, first + accessor["count"]
        self.path.write_bytes(content)


class FbxFile:
    """The same, with a row a corner for all but the positions, and V as the engine's shader sees it."""

    def __init__(self, path, target):
        self.path, self.v_up = path, target.conventions.v_up
        self.root, self.version = importlib.import_module("io_scene_fbx.parse_fbx").parse(str(path))
        objects = _children(self.root)[b"Objects"]
        self.fields = [
            self._fields(each) for each in objects.elems if each.id == b"Geometry" and each.props[2] == b"Mesh"
        ]
        self.meshes = [{name: self._read(name, *each) for name, each in mesh.items()} for mesh in self.fields]

    @staticmethod
    def _fields(geometry):
        fields = {"positions": (_children(geometry)[b"Vertices"], None, 3)}
        for layer in (each for each in geometry.elems if each.id in FBX_LAYERS):
            name, values, index, width = FBX_LAYERS[layer.id]
            name += str(layer.props[0]) * (name != "normals")
            fields[name] = _children(layer)[values], _children(layer).get(index), width
        return fields

    def _read(self, name, values, index, width):
        rows = np.array(values.props[0]).reshape(-1, width)
        return self._seen(name, rows[np.array(index.props[0])] if index else rows)

    def _seen(self, name, values):
        return values * (1, -1) + (0, 1) if name.startswith("uv") and not self.v_up else values

    def skin(self):
        """A row of `joints` says which bone gets one bone's vertices."""
        objects, links = (_children(self.root)[each].elems for each in (b"Objects", b"Connections"))
        clusters = [_children(each) for each in objects if each.id == b"Deformer" and each.props[2] == b"Cluster"]
        nodes = {each.props[1] for each in links if each.props[3:] == [b"Lcl Translation"]}
        moving = {each.props[1] for each in links if each.props[2] in nodes}
        curves = [_children(each)[b"KeyValueFloat"] for each in objects if each.props[0] in moving]

        def write_joints(bones):
            pairs = zip(clusters, (clusters[each] for each in bones[:, 0]), strict=True)
            self._write({id(new[key]): old[key].props for old, new in pairs for key in (b"Indexes", b"Weights")})

        def write_keys(values):
            columns = np.split(values.ravel(order="F"), np.cumsum([len(each.props[0]) for each in by_axis]))
            self._write({id(each): [array.array("f", own)] for each, own in zip(by_axis, columns, strict=False)})

        if clusters:
            yield "joints", np.arange(len(clusters))[:, None], write_joints
        if by_axis := [each for axis in range(3) for each in curves[axis::3]]:
            yield "keys", np.concatenate([each.props[0] for each in by_axis]).reshape(3, -1).T, write_keys

    def write(self, mesh, layers):
        changed = {}
        for name, rows in layers.items():
            values, index, _ = self.fields[mesh][name]
            changed[id(values)] = [array.array("d", self._seen(name, rows).ravel())]
            changed[id(index)] = [array.array("i", range(len(rows)))]
        self._write(changed)

    def _write(self, changed):
        encode = importlib.import_module("io_scene_fbx.encode_bin")

        def rebuilt(element):
            made = encode.FBXElem(element.id)
            for value, code in zip(changed.get(id(element), element.props), element.props_type, strict=True):
                getattr(made, f"add_{ADDERS[chr(code)]}")(value)
            made.elems = list(map(rebuilt, element.elems))
            return made

        encode.write(str(self.path), rebuilt(self.root), self.version)


def _children(element):
    return {each.id: each for each in element.elems}
