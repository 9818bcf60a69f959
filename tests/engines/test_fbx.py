"""Every FBX, read by ufbx and held against the .glb of the same job."""

import numpy as np
import pytest
from fbx_reader import corners_of, load

from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.targets import Target
from bakehouse.core.texture import from_srgb
from bakehouse.core.vertex_data import place_of, unpacked
from bakehouse.pipeline.storage import read_files

HEADERS = {"unity": (1.0, "POSITIVE_Y"), "unreal": (0.01, "POSITIVE_Z")}
HALF = 2**-10
"""Pivots that were half floats in metres are rounded again in centimetres."""
PLAIN = ("face_uv", "front_uv", "outline_normal")
"""Channels of several numbers that are the same for every target."""
each_target = pytest.mark.parametrize("target", HEADERS)


def files_of(bakes):
    return [
        (name, role, file)
        for name, bake in bakes.items()
        for role, file in bake.files.items()
        if file.path.suffix == ".fbx"
    ]


@each_target
def test_the_header_holds_the_axes_and_no_node_has_a_transform(target, bakes):
    for _, _, file in files_of(bakes(target)):
        scene = load(file.path)
        assert (round(scene["unit"], 6), scene["up"]) == HEADERS[target]
        for each in () if file.import_settings.get("import_skin") else scene["transforms"]:
            assert each == pytest.approx([0, 0, 0, 0, 0, 0, 1, 1, 1, 1])


@each_target
def test_meshes_are_the_glbs_in_the_engines_axes(target, bakes):
    to_gltf, compared = blender_matrix(Target(target)) @ target_matrix(Target.GLTF), 0
    for name, role, file in files_of(bakes(target)):
        baked = read_files(bakes("gltf")[name]).baked
        levels = baked.chains[role].levels if role in baked.chains else [baked.meshes[role]]
        for wanted, mesh in zip(levels, load(file.path)["meshes"], strict=True):
            found, slots = corners_of(mesh, target)
            points, wanted_points = found["position"] @ to_gltf, wanted.positions[wanted.triangles]
            own = np.argsort(slots, kind="stable")  # As a .glb has them.
            np.testing.assert_allclose(points[own], wanted_points, atol=1e-4, err_msg=file.path.name)
            normals = found["normal"] @ to_gltf / np.linalg.norm(to_gltf[0])
            assert np.percentile(np.linalg.norm(normals[own] - wanted.normals, axis=2), 99) < 0.02, file.path.name
            if wanted.colors:
                colors = found["color"] if "id" in baked.channels else from_srgb(found["color"])
                np.testing.assert_allclose(colors[own], next(iter(wanted.colors.values()))[..., :3], atol=1e-3)
            compared += 1
    assert compared > 15


@each_target
def test_vertex_data_is_where_the_record_says(target, bakes):
    """Numbers are the .glb's. Points and offsets follow the axes, and a texel's place the engine's V."""
    to_gltf, compared = blender_matrix(Target(target)) @ target_matrix(Target.GLTF), 0
    for name, role, file in files_of(bakes(target)):
        if not file.import_settings.get("runtime_shader"):
            continue
        baked, mesh = read_files(bakes("gltf")[name]).baked, load(file.path)["meshes"][0]
        found, slots = corners_of(mesh, target)
        order = np.argsort(slots, kind="stable")
        for key, wanted in unpacked(baked.meshes[role], baked.channels, Target.GLTF).items():
            places = bakes(target)[name].channels[key]
            if places[0].startswith("uv"):
                values = np.stack([found[f"uv{uv}"][order, :, axis] for uv, axis in map(place_of, places)], axis=-1)
                if key not in PLAIN:
                    values = values * (1, -1) + (0, 1) if len(places) == 2 and target == "unity" else values
                    values = values @ to_gltf if len(places) == 3 else values
                    values = values / np.linalg.norm(to_gltf[0]) if key.endswith("normal") else values
                is_same = np.isclose(values, np.atleast_3d(wanted), rtol=HALF, atol=1e-4).all(axis=-1)
                # That rounding can also make a proxy's corner follow another part of the plant.
                assert is_same.mean() >= (0.99 if name == "shadow-proxy" else 1), f"{name}: {key}"
                compared += 1
    assert compared > 30


@each_target
def test_a_chain_is_named_and_grouped_as_the_engine_wants(target, bakes):
    bake = bakes(target)["last-lod"]
    scene = load(bake.files["chain"].path)
    names = scene["names"]
    assert len(names) > 1 and names == [f"{bake.job.name}_LOD{level}" for level in range(len(names))]
    assert scene["lod_groups"] == (target == "unreal")
