"""A skin, its morph targets and its clip in a .glb, and back."""

from functools import reduce
from typing import Any

import numpy as np

from .arrays import Array
from .glb_file import VERTICES, Buffer, Glb
from .skin import Clip, Keys, Morph, Skin, Track

PATHS = ("translation", "rotation", "scale")
UNMOVED = ([0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [1.0, 1.0, 1.0])


def skin_primitive(buffer: Buffer, primitive: dict[str, Any], skin: Skin, vertices: Array) -> None:
    """`vertices` are the mesh's own that the primitive holds."""
    for key, values, kind in (("JOINTS", skin.joints, "<u2"), ("WEIGHTS", skin.weights, "<f4")):
        padded = np.pad(values[vertices], ((0, 0), (0, -values.shape[1] % 4))).astype(kind)
        for index in range(padded.shape[1] // 4):
            primitive["attributes"][f"{key}_{index}"] = buffer.accessor(padded[:, 4 * index : 4 * index + 4], VERTICES)
    if skin.morphs:  # Each has both attributes, since three.js takes a missing one for the mesh's own.
        primitive["targets"] = [
            {
                "POSITION": buffer.sparse_accessor(morph.offsets[vertices].astype("<f4"), bounded=True),
                "NORMAL": buffer.sparse_accessor(morph.normals[vertices].astype("<f4")),
            }
            for morph in skin.morphs
        ]


def add_skin(buffer: Buffer, document: dict[str, Any], skin: Skin) -> None:
    """To the document's first node and mesh."""
    nodes, name, mesh = document["nodes"], document["nodes"][0]["name"], document["meshes"][0]
    if skin.morphs:
        mesh["weights"] = [each.weight for each in skin.morphs]
        mesh.setdefault("extras", {})["targetNames"] = [each.name for each in skin.morphs]
    if not skin.names:
        return
    root, joints = len(nodes), len(nodes) + 1 + np.arange(len(skin.names))
    nodes[0]["skin"] = 0
    nodes.append({"name": f"{name}_root"})
    for bone, parent, joint, *rest in zip(skin.names, skin.parents, joints.tolist(), *skin.local_rests(), strict=True):
        place = zip(PATHS, (each.astype(np.float32).tolist() for each in rest), UNMOVED, strict=True)
        nodes.append({"name": bone} | {path: values for path, values, unmoved in place if values != unmoved})
        nodes[root + 1 + parent].setdefault("children", []).append(joint)
    document["scenes"][0]["nodes"].append(root)
    binds = np.linalg.inv(skin.rests).transpose(0, 2, 1).reshape(-1, 16).astype("<f4")
    document["skins"] = [{"name": name, "joints": joints.tolist(), "inverseBindMatrices": buffer.accessor(binds)}]
    if skin.clip:
        document["animations"] = [{"name": name, **_animation(buffer, skin, skin.clip, joints.tolist())}]


def _animation(buffer: Buffer, skin: Skin, clip: Clip, joints: list[int]) -> dict[str, Any]:
    """A channel that never leaves the rest is left out, but for the first, which holds the clip's length."""
    channels: list[tuple[int, str, Keys]] = []
    for joint, track, *rests in zip(joints, clip.tracks, *skin.local_rests(), strict=True):
        for path, keys, rest in zip(PATHS, track[:3], rests, strict=True):
            if not channels:
                times = np.union1d(keys.times, [clip.duration])
                channels.append((joint, path, Keys(times, keys.at(times))))
            elif not np.allclose(keys.values, rest, rtol=0, atol=1e-9):
                channels.append((joint, path, keys))
    if clip.weights:
        times = reduce(np.union1d, (each.times for each in clip.weights))
        channels.append((0, "weights", Keys(times, skin.morph_weights(times).T.reshape(-1, 1))))
    inputs: dict[bytes, int] = {}

    def sampler(keys: Keys) -> dict[str, int]:
        times = keys.times.astype("<f4")[:, None]
        if times.tobytes() not in inputs:
            inputs[times.tobytes()] = buffer.accessor(times, bounded=True)
        return {"input": inputs[times.tobytes()], "output": buffer.accessor(keys.values.astype("<f4"))}

    return {
        "samplers": [sampler(keys) for _, _, keys in channels],
        "channels": [
            {"sampler": index, "target": {"node": node, "path": path}} for index, (node, path, _) in enumerate(channels)
        ],
        "extras": {"frame_rate": clip.rate},
    }


def read_skin(file: Glb, mesh: dict[str, Any], attributes: dict[str, Array]) -> Skin:
    """`attributes` are those of the mesh's primitives, joined."""
    nodes, skin = file.document["nodes"], file.document.get("skins", [{"joints": []}])[0]
    bones = {joint: index for index, joint in enumerate(skin["joints"])}
    parents = {child: index for joint, index in bones.items() for child in nodes[joint].get("children", ())}

    def target(index: int, key: str) -> Array:
        return np.concatenate([file.values(each["targets"][index][key]) for each in mesh["primitives"]])

    def influences(key: str) -> Array:
        sets = (attributes[name] for name in sorted(attributes) if name.startswith(key))
        return np.hstack([np.empty((len(attributes["POSITION"]), 0), np.float32), *sets])

    binds = file.values(skin["inverseBindMatrices"]) if bones else np.empty((0, 16))
    return Skin(
        tuple(nodes[joint]["name"] for joint in bones),
        np.array([parents.get(joint, -1) for joint in bones], int),
        np.linalg.inv(binds.astype(float).reshape(-1, 4, 4).transpose(0, 2, 1)),
        influences("JOINTS_").astype(int),
        influences("WEIGHTS_"),
        tuple(
            Morph(mesh["extras"]["targetNames"][index], target(index, "POSITION"), target(index, "NORMAL"), weight)
            for index, weight in enumerate(mesh.get("weights", ()))
        ),
        _read_clip(file, list(bones)) if "animations" in file.document else None,
    )


def _read_clip(file: Glb, joints: list[int]) -> Clip:
    animation, found = file.document["animations"][0], dict[tuple[int, str], Keys]()
    for channel in animation["channels"]:
        times, values = (file.values(animation["samplers"][channel["sampler"]][key]) for key in ("input", "output"))
        keys = Keys(times[:, 0].astype(float), values.astype(float).reshape(len(times), -1))
        found[channel["target"]["node"], channel["target"]["path"]] = keys

    def track(joint: int) -> Track:
        node = file.document["nodes"][joint]
        rests = (Keys(np.zeros(1), np.array([node.get(*each)])) for each in zip(PATHS, UNMOVED, strict=True))
        translation, rotation, scale = (found.get((joint, path), rest) for path, rest in zip(PATHS, rests, strict=True))
        return Track(translation, rotation, scale)

    weights = found.get((0, "weights"))
    return Clip(
        animation["extras"]["frame_rate"],
        max(float(each.times[-1]) for each in found.values()),
        tuple(map(track, joints)),
        tuple(Keys(weights.times, each[:, None]) for each in weights.values.T) if weights else (),
    )
