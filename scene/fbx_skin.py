"""A skin, its blend shapes and its clip, added to an FBX that holds the mesh; and back.

Blender's exporter would sample the clip anew. FBX has no quaternions: its readers join Euler angles by straight lines,
so a rotation gets as many more keys as keep those near its arcs.
"""

from collections import Counter
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.groups import members
from ..core.raster import runs
from ..core.rotations import angles_between, from_eulers, slerp, to_eulers
from ..core.skin import Clip, Keys, Morph, Skin, Track
from .fbx_tree import NAME_END, Element, array_of, child, element, name_of, properties_of

TICKS = 46_186_158_000
"""In a second."""
LINEAR_KEY = 1 << 2
PLACES = (b"Lcl Translation", b"Lcl Rotation", b"Lcl Scaling")
AXES = (b"d|X", b"d|Y", b"d|Z")
PERCENT = b"DeformPercent"
READ_STEP = 0.02
"""In radians. Arcs this short stay within 1e-4 of straight lines between Euler angles."""


class _Writer:
    def __init__(self, root: Element) -> None:
        self.objects, self.connections = (child(root, name).elems for name in (b"Objects", b"Connections"))
        self.last_id = max(each.props[0] for each in self.objects)

    def add(self, kind: bytes, name: str, family: bytes, role: bytes, parent: int | None, *holds: Element) -> int:
        self.last_id += 1
        self.objects.append(
            element(kind, b"LSS", self.last_id, name.encode() + NAME_END + family, role, holds=[*holds])
        )
        if parent is not None:
            self.connect(self.last_id, parent)
        return self.last_id

    def connect(self, item: int, parent: int, field: bytes = b"") -> None:
        link = (b"OP", item, parent, field) if field else (b"OO", item, parent)
        self.connections.append(element(b"C", b"SLLS"[: len(link)], *link))


def add_skin(root: Element, skin: Skin, name: str) -> None:
    """To the first mesh."""
    writer = _Writer(root)
    geometry, model = (child(child(root, b"Objects"), kind).props[0] for kind in (b"Geometry", b"Model"))
    nodes = _add_bones(writer, skin, name, geometry, model) if skin.names else []
    channels = _add_shapes(writer, skin.morphs, name, geometry) if skin.morphs else []
    if skin.clip:
        _add_clip(writer, root, skin.clip, name, nodes, channels)
    _count_objects(root)


def _add_bones(writer: _Writer, skin: Skin, name: str, geometry: int, model: int) -> list[int]:
    # Unreal needs a single root, and drops one that is called "Armature".
    nodes = [_node(writer, f"{name}_root", b"Null", 0, np.zeros(3), np.zeros(3), np.ones(3))]
    for bone, parent, place, rotation, scale in zip(skin.names, skin.parents, *skin.local_rests(), strict=True):
        angles = np.degrees(to_eulers(rotation[None])[0])
        nodes.append(_node(writer, bone, b"LimbNode", nodes[parent + 1], place, angles, scale))
    poses = [
        element(b"PoseNode", holds=[element(b"Node", b"L", node), _matrix(b"Matrix", rest)])
        for node, rest in zip([model, *nodes], [np.eye(4), np.eye(4), *skin.rests], strict=True)
    ]
    head = element(b"Type", b"S", b"BindPose"), _version(100), element(b"NbPoseNodes", b"I", len(poses))
    writer.add(b"Pose", name, b"Pose", b"BindPose", None, *head, *poses)
    _add_clusters(writer, skin, name, geometry, nodes[1:])
    return nodes[1:]


def _version(number: int) -> Element:
    return element(b"Version", b"I", number)


def _matrix(name: bytes, matrix: Array) -> Element:
    return element(name, b"d", matrix.T.ravel())


def _properties(*rows: Element) -> Element:
    return element(b"Properties70", holds=[*rows])


def _numbers(name: bytes, kind: bytes, *values: float) -> Element:
    return element(b"P", b"SSSS" + b"D" * len(values), name, kind, b"", b"A", *map(float, values))


def _node(writer: _Writer, name: str, role: bytes, parent: int, *place: Array) -> int:
    rows = [_numbers(field, field, *values) for field, values in zip(PLACES, place, strict=True)]
    rows.append(element(b"P", b"SSSSI", b"DefaultAttributeIndex", b"int", b"Integer", b"", 0))
    rows.append(element(b"P", b"SSSSI", b"InheritType", b"enum", b"", b"", 1))
    node = writer.add(b"Model", name, b"Model", role, parent, _version(232), _properties(*rows))
    flags = element(b"TypeFlags", b"S", b"Skeleton" if role == b"LimbNode" else role)
    writer.add(b"NodeAttribute", name, b"NodeAttribute", role, node, flags, _properties())
    return node


def _add_clusters(writer: _Writer, skin: Skin, name: str, geometry: int, bones: list[int]) -> None:
    accuracy = element(b"Link_DeformAcuracy", b"D", 50.0)
    deformer = writer.add(b"Deformer", name, b"Deformer", b"Skin", geometry, _version(101), accuracy)
    vertices, slots = np.nonzero(skin.weights)
    owned = members(skin.joints[vertices, slots], len(bones))
    for bone, node, rest, own in zip(skin.names, bones, skin.rests, owned, strict=True):
        fields = (
            _version(100),
            element(b"UserData", b"SS", b"", b""),
            element(b"Indexes", b"i", vertices[own].astype(np.int32)),
            element(b"Weights", b"d", skin.weights[vertices[own], slots[own]].astype(np.float64)),
            _matrix(b"Transform", np.linalg.inv(rest)),
            _matrix(b"TransformLink", rest),
            _matrix(b"TransformAssociateModel", np.eye(4)),
        )
        writer.connect(node, writer.add(b"Deformer", bone, b"SubDeformer", b"Cluster", deformer, *fields))


def _add_shapes(writer: _Writer, morphs: tuple[Morph, ...], name: str, geometry: int) -> list[int]:
    deformer, channels = writer.add(b"Deformer", name, b"Deformer", b"BlendShape", geometry, _version(100)), []
    for morph in morphs:
        fields = (
            _version(100),
            _properties(_numbers(PERCENT, b"Number", 100 * morph.weight)),
            element(PERCENT, b"D", 100.0 * morph.weight),
            element(b"FullWeights", b"d", np.array([100.0])),
        )
        channels.append(writer.add(b"Deformer", morph.name, b"SubDeformer", b"BlendShapeChannel", deformer, *fields))
        moved = np.flatnonzero(morph.offsets.any(axis=1) | morph.normals.any(axis=1))
        arrays = (
            element(b"Indexes", b"i", moved.astype(np.int32)),
            element(b"Vertices", b"d", morph.offsets[moved].astype(np.float64).ravel()),
            element(b"Normals", b"d", morph.normals[moved].astype(np.float64).ravel()),
        )
        writer.add(b"Geometry", morph.name, b"Geometry", b"Shape", channels[-1], _version(100), *arrays)
    return channels


def _add_clip(writer: _Writer, root: Element, clip: Clip, name: str, bones: list[int], channels: list[int]) -> None:
    end = round(clip.duration * TICKS)
    ends = {b"LocalStart": 0, b"LocalStop": end, b"ReferenceStart": 0, b"ReferenceStop": end}
    span = [element(b"P", b"SSSSL", field, b"KTime", b"Time", b"", time) for field, time in ends.items()]
    stack = writer.add(b"AnimationStack", name, b"AnimStack", b"", None, _properties(*span))
    layer = writer.add(b"AnimationLayer", name, b"AnimLayer", b"", stack)
    for bone, track in zip(bones, clip.tracks, strict=True):
        curves = (track.translation, _as_eulers(track.rotation, track.slack), track.scale)
        for field, keys in zip(PLACES, curves, strict=True):
            if field != b"Lcl Scaling" or (keys.values != 1).any():
                writer.connect(_curves(writer, layer, field[4:5].decode(), AXES, keys), bone, field)
    for channel, (times, weights) in zip(channels, clip.weights, strict=True):
        writer.connect(
            _curves(writer, layer, PERCENT.decode(), (b"d|" + PERCENT,), Keys(times, 100 * weights)), channel, PERCENT
        )
    take = [element(each, b"LL", 0, end) for each in (b"LocalTime", b"ReferenceTime")]
    child(root, b"Takes").elems.append(
        element(b"Take", b"S", name.encode(), holds=[element(b"FileName", b"S", f"{name}.tak".encode()), *take])
    )
    for row in child(child(root, b"GlobalSettings"), b"Properties70").elems:
        if row.props[0] == b"TimeSpanStop":
            row.props[-1] = end


def _as_eulers(rotation: Keys, slack: float) -> Keys:
    """In degrees."""
    shares = np.arange(1, 6)[:, None] / 6

    def strays(keys: Keys) -> Array:
        angles = to_eulers(keys.values)
        straight = from_eulers(angles[:-1] + np.diff(angles, axis=0) * shares[..., None])
        return (angles_between(straight, slerp(keys.values[:-1], keys.values[1:], shares)) > slack).any(axis=0)

    times, rotations = rotation.halved_while(strays)
    return Keys(times, np.degrees(to_eulers(rotations)))


def _curves(writer: _Writer, layer: int, name: str, fields: tuple[bytes, ...], keys: Keys) -> int:
    firsts = (_numbers(field, b"Number", first) for field, first in zip(fields, keys.values[0], strict=True))
    node = writer.add(b"AnimationCurveNode", name, b"AnimCurveNode", b"", layer, _properties(*firsts))
    for field, values in zip(fields, keys.values.T, strict=True):
        arrays = (
            element(b"Default", b"D", float(values[0])),
            element(b"KeyVer", b"I", 4008),
            element(b"KeyTime", b"l", np.rint(keys.times * TICKS).astype(np.int64)),
            element(b"KeyValueFloat", b"f", values.astype(np.float32)),
            element(b"KeyAttrFlags", b"i", np.array([LINEAR_KEY], np.int32)),
            element(b"KeyAttrDataFloat", b"f", np.zeros(4, np.float32)),
            element(b"KeyAttrRefCount", b"i", np.array([len(values)], np.int32)),
        )
        writer.connect(writer.add(b"AnimationCurve", "", b"AnimCurve", b"", None, *arrays), node, field)
    return node


def _count_objects(root: Element) -> None:
    definitions, counts = child(root, b"Definitions"), Counter(each.id for each in child(root, b"Objects").elems)
    types = {each.props[0]: each for each in definitions.elems if each.id == b"ObjectType"}
    for kind, count in counts.items():
        if kind not in types:
            definitions.elems.append(types.setdefault(kind, element(b"ObjectType", b"S", kind)))
            types[kind].elems.append(element(b"Count", b"I", 0))
        child(types[kind], b"Count").props[0] = count
    child(definitions, b"Count").props[0] = sum(child(each, b"Count").props[0] for each in types.values())


class _Reader:
    def __init__(self, root: Element) -> None:
        self.objects = {each.props[0]: each for each in child(root, b"Objects").elems}
        self.links: dict[tuple[int, bytes], list[Element]] = {}
        for _, item, parent, *field in (each.props for each in child(root, b"Connections").elems):
            self.links.setdefault((parent, b"".join(field)), []).append(self.objects[item])

    def below(self, parent: Element, role: bytes = b"", field: bytes = b"") -> list[Element]:
        return [each for each in self.links.get((parent.props[0], field), ()) if each.props[2] == role]

    def keys(self, owner: Element, field: bytes, parts: tuple[bytes, ...]) -> Keys:
        curves = [
            each for node in self.below(owner, field=field) for part in parts for each in self.below(node, field=part)
        ]
        if not curves:
            return Keys(np.zeros(1), np.array([properties_of(owner)[field]]))
        values = np.stack([array_of(each, b"KeyValueFloat") for each in curves], axis=1)
        return Keys(array_of(curves[0], b"KeyTime") / TICKS, values.astype(np.float64))


def read_skin(root: Element, geometry: Element) -> Skin | None:
    reader, count = _Reader(root), len(child(geometry, b"Vertices").props[0]) // 3
    clusters = [each for skin in reader.below(geometry, b"Skin") for each in reader.below(skin, b"Cluster")]
    bones = [reader.below(each, b"LimbNode")[0] for each in clusters]
    parents = {each.props[0]: index for index, bone in enumerate(bones) for each in reader.below(bone, b"LimbNode")}
    shapers = reader.below(geometry, b"BlendShape")
    channels = [each for shaper in shapers for each in reader.below(shaper, b"BlendShapeChannel")]
    if not (clusters or channels):
        return None
    return Skin(
        tuple(map(name_of, bones)),
        np.array([parents.get(each.props[0], -1) for each in bones], int),
        np.linalg.inv(np.reshape([array_of(each, b"Transform") for each in clusters], (-1, 4, 4)).swapaxes(1, 2)),
        *(_read_weights(clusters, count) if clusters else (np.zeros((count, 0), int), np.zeros((count, 0)))),
        tuple(_read_morph(each, reader.below(each, b"Shape")[0], count) for each in channels),
        _read_clip(reader, root, bones, channels),
    )


def _read_weights(clusters: list[Element], count: int) -> tuple[Array, Array]:
    vertices, shares = ([array_of(each, field) for each in clusters] for field in (b"Indexes", b"Weights"))
    listed = np.concatenate(vertices).astype(int)
    order, (rows, slots) = (
        np.argsort(listed, kind="stable"),
        runs(np.zeros(count, int), np.bincount(listed, None, count)),
    )
    joints, weights = np.zeros((count, slots.max() + 1), int), np.zeros((count, slots.max() + 1))
    joints[rows, slots] = np.repeat(np.arange(len(clusters)), list(map(len, vertices)))[order]
    weights[rows, slots] = np.concatenate(shares)[order]
    return joints, weights


def _read_morph(channel: Element, shape: Element, count: int) -> Morph:
    offsets, normals = np.zeros((2, count, 3))
    for values, field in ((offsets, b"Vertices"), (normals, b"Normals")):
        values[array_of(shape, b"Indexes").astype(int)] = array_of(shape, field).reshape(-1, 3)
    return Morph(name_of(channel), offsets, normals, child(channel, PERCENT).props[0] / 100)


def _read_clip(reader: _Reader, root: Element, bones: list[Element], channels: list[Element]) -> Clip | None:
    stack: Any = next((each for each in reader.objects.values() if each.id == b"AnimationStack"), None)
    if not stack:
        return None
    curves = [[reader.keys(bone, field, AXES) for field in PLACES] for bone in bones]
    percents = [reader.keys(each, PERCENT, (b"d|" + PERCENT,)) for each in channels]
    return Clip(
        properties_of(child(root, b"GlobalSettings"))[b"CustomFrameRate"][0],
        properties_of(stack)[b"LocalStop"][0] / TICKS,
        tuple(Track(translation, _as_arcs(angles), scale) for translation, angles, scale in curves),
        tuple(Keys(times, values / 100) for times, values in percents),
    )


def _as_arcs(degrees: Keys) -> Keys:
    angles = Keys(degrees.times, np.radians(degrees.values))
    steps = (abs(np.diff(angles.values, axis=0)).max(axis=1) / READ_STEP).astype(int) + 1
    spans, places = runs(np.zeros(len(steps), int), steps)
    times = np.append(angles.times[spans] + np.diff(angles.times)[spans] * places / steps[spans], angles.times[-1])
    return Keys(times, from_eulers(angles.at(times)))
