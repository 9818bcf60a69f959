"""An HLOD's files: the mesh, its IDs and its atlas, the check, and the runtime shader."""

import json
import shutil
from dataclasses import replace

import bpy
import numpy as np
import opengl
import pytest
from build import BLUE, GREEN, RED, edit_map, empty, glowing, linked, mend_hashes, principled, save, snapshot
from buildings import QUICK, QUICK_FLAGS, box, duplicate, instance, mesh_of, prefab, row, scattered, slab
from generated_kit import rock
from hlsl import compile_hlsl, needs_glslang
from mathutils import Matrix, Vector

from bakehouse import api
from bakehouse.bakers.hlod import BAKER
from bakehouse.bakers.hlod.budget import last_lods
from bakehouse.bakers.hlod.destroying import STATE, pick, set_state, standing
from bakehouse.bakers.hlod.encoding import id_colors
from bakehouse.bakers.hlod.kit import modules_of
from bakehouse.bakers.hlod.shader import MATERIAL
from bakehouse.core.errors import InputError
from bakehouse.core.glb import Glb, read_glb, write_glb
from bakehouse.core.images import read_image
from bakehouse.core.mesh import DATA_COLORS, Mesh, area_vectors
from bakehouse.core.placement import Origin, Placement
from bakehouse.core.progress import Progress
from bakehouse.core.tangents import uv_areas
from bakehouse.core.targets import Target
from bakehouse.core.texture import from_srgb, to_srgb
from bakehouse.pipeline.check import check_bake
from bakehouse.pipeline.storage import read_files
from bakehouse.scene.extract import extract
from bakehouse.scene.fbx import write_fbx
from bakehouse.scene.selection import pick_objects
from bakehouse.shading.engines import shader_file
from bakehouse.shading.studio import Studio

DOORWAY = np.vstack(
    [box((-0.5, -0.1, 0), (-0.3, 0.1, 2)), box((0.3, -0.1, 0), (0.5, 0.1, 2)), box((-0.3, -0.1, 1.5), (0.3, 0.1, 2))]
)
# From left to right, each a metre wide: its name, its ID and its colour.
FRONT = (
    ("Fixed", 0, RED),
    ("Mirrored", 255, RED),
    ("Copy", 256, RED),
    ("Doorway", 257, GREEN),
    ("Prefab", 258, BLUE),
    ("Fence/Panel#0.0", 259, BLUE),
)


def model():
    return extract(bpy.context.scene, pick_objects(bpy.context.scene), Placement(Origin.WORLD), as_pieces=True)


def build_front():
    fixed, mirrored = row("Fixed", "Mirrored", mesh=slab(principled(RED)))
    mirrored.scale.x = -1
    copy, doorway = duplicate(fixed, "Copy", (2, 0, 0)), linked("Doorway", mesh_of(DOORWAY, principled(GREEN)))
    doorway.location.x = 3
    panel = linked("Panel", slab(principled(BLUE, metallic=1.0)))
    placed = instance("Prefab", prefab("Kit", panel), location=(4, 0, 0))
    scattered("Fence", panel, [(5, 0, 0)])
    for item, (_, number, _) in zip((fixed, mirrored, copy, doorway, placed), FRONT, strict=False):
        item["bakehouse_id"] = number


@pytest.fixture(scope="module")
def front(tmp_path_factory):
    """Its source is saved beside it."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    build_front()
    folder = tmp_path_factory.mktemp("front")
    save(folder / "front.blend")
    return api.bake("hlod", bpy.context.scene.collection, out=folder, name="front", **QUICK)


@pytest.fixture
def copy(front, tmp_path):
    """Of the bake and its source, which is open."""
    shutil.copytree(front.folder.parent, tmp_path / "copy")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "copy" / "front.blend"))
    return api.load(tmp_path / "copy" / "front")


def table(bake):
    return json.loads(bake.files["pieces"].path.read_text("utf-8"))


def ids_of(colors, to_byte=np.round):
    red, green, blue = np.moveaxis(to_byte(colors[..., :3].astype(float) * 255), -1, 0).astype(int)
    assert (blue == 128).all()
    return red + 256 * green


def failures(bake):
    return [each.name for each in check_bake(bake).findings if not each.passed]


def test_one_primitive_holds_every_piece_with_its_id(front):
    file = Glb.read(front.files["mesh"].path)
    (primitive,) = file.primitives
    points, colors = (file.values(primitive["attributes"][key]) for key in ("POSITION", "COLOR_0"))
    assert len(file.document["materials"]) == 1 and "TANGENT" in primitive["attributes"]
    assert (ids_of(colors) == ids_of(colors, np.floor)).all()
    rows = {each["name"]: each for each in table(front)["pieces"]}
    for x, (name, number, _) in enumerate(FRONT):
        own, bounds = points[ids_of(colors) == number], [[x - 0.5, 0, -0.1], [x + 0.5, 2, 0.1]]
        np.testing.assert_allclose([own.min(axis=0), own.max(axis=0)], bounds, atol=0.02)
        np.testing.assert_allclose(rows[name]["bounds"], bounds, atol=1e-4)
        assert rows[name]["id"] == number
    state = read_image(front.files["state"].path)
    assert state.shape[:2] == (2, 256) and (state == 255).all() and table(front)["next_id"] == 260
    assert {"srgb": False, "filter": "nearest", "compress": False}.items() <= front.files[
        "state"
    ].import_settings.items()


def test_copies_share_their_texels_face_outwards_and_keep_their_hidden_faces(front):
    mesh, color = read_glb(front.files["mesh"].path), read_image(front.files["color"].path)
    ids, uv, corners = ids_of(mesh.colors["COLOR_0"])[:, 0], mesh.uvs["TEXCOORD_0"], mesh.positions[mesh.triangles]
    places, densities = set(), []
    for x, (name, number, paint) in enumerate(FRONT):
        own, vectors = ids == number, area_vectors(corners[ids == number])
        places.add(frozenset(map(tuple, uv[own].reshape(-1, 2).tolist())))
        densities.append(np.abs(uv_areas(uv[own])).sum() / np.linalg.norm(vectors, axis=1).sum())
        volume = np.einsum("ij,ij", corners[own][:, 0] - (x, 1, 0), vectors) / 3
        assert volume == pytest.approx(0.22 if name == "Doorway" else 0.4, rel=0.05)
        assert (np.einsum("ti,tki->tk", vectors, mesh.normals[own]) > 0).all()
        column, line = (uv[own].mean(axis=1) * 128).astype(int).T
        assert np.abs(color[127 - line, column, :3] / 255 - to_srgb(np.array(paint))).max() < 0.02
    assert len(places) == front.metrics["distinct_meshes"] == 3 and max(densities) < 1.3 * min(densities)


def test_the_proxy_has_its_own_maps_and_no_ids(front):
    proxy = read_glb(front.files["proxy"].path)
    assert len(proxy.triangles) <= 24 and not proxy.colors
    color, corners = read_image(front.files["proxy_color"].path), proxy.positions[proxy.triangles]
    facing = np.flatnonzero(np.abs(area_vectors(corners)[:, 2]) > 0.2)
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 200)
    x = (shares @ corners[facing])[..., 0].ravel()
    column, line = (shares @ proxy.uvs["TEXCOORD_0"][facing] * 64).astype(int).reshape(-1, 2).T
    strongest = color[63 - line, column, :3].argmax(axis=1)
    assert (strongest[x < 2.2] == 0).mean() > 0.95 and (strongest[x > 3.8] == 2).mean() > 0.95


def rewrite(bake, change, role="mesh"):
    path = bake.files[role].path
    write_glb(path, change(read_glb(path)), "front")
    mend_hashes(bake.folder)
    return api.load(bake.folder)


def recolored(change):
    return lambda mesh: replace(mesh, materials=(), colors={"data": change(mesh.colors["COLOR_0"].copy())})


def swapped(colors):
    ids = ids_of(colors)
    return id_colors(np.select([ids == 255, ids == 256], [256, 255], ids))


def one_stray(colors, corners=slice(None)):
    colors[np.flatnonzero(ids_of(colors)[:, 0] == 255)[0], corners] = id_colors(np.array(256))
    return colors


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        (lambda colors: colors, []),
        (to_srgb, ["colours"]),
        (from_srgb, ["colours"]),
        (lambda colors: colors - 0.5 / 255, ["colours"]),
        (swapped, ["ids"]),
        (one_stray, ["ids"]),
        (lambda colors: one_stray(colors, 0), ["ids"]),
    ],
)
def test_the_check_reads_the_ids_from_the_file(copy, change, failed):
    assert failures(rewrite(copy, recolored(change))) == failed


@pytest.mark.parametrize("change", [lambda state: state[:1], lambda state: state[:, :128], lambda state: state // 2])
def test_the_check_fails_on_a_wrong_state_texture(copy, change):
    edit_map(copy, "state", change)
    assert failures(api.load(copy.folder)) == ["state"]


def test_the_check_fails_on_a_moved_proxy_and_on_a_table_that_agrees_with_swapped_ids(copy):
    assert failures(rewrite(copy, lambda mesh: replace(mesh, positions=mesh.positions + 0.3), "proxy")) == [
        "proxy outline"
    ]
    document = table(copy)
    rows = {each["name"]: each for each in document["pieces"]}
    rows["Prefab"]["name"], rows["Fence/Panel#0.0"]["name"] = "Fence/Panel#0.0", "Prefab"
    copy.files["pieces"].path.write_text(json.dumps(document), "utf-8")
    mend_hashes(copy.folder)
    assert "table" in failures(api.load(copy.folder))


def test_the_check_fails_on_blank_maps_a_turned_mesh_and_false_bounds(copy):
    edit_map(copy, "proxy_normal", np.zeros_like)
    document = table(copy)
    document["pieces"][1]["bounds"] = [[0] * 3] * 2
    copy.files["pieces"].path.write_text(json.dumps(document), "utf-8")
    turned = rewrite(copy, lambda mesh: replace(mesh, materials=(), normals=-mesh.normals))
    assert failures(turned) == ["bounds", "surface", "proxy surface"]


@pytest.mark.parametrize("target", [Target.UNITY, Target.UNREAL])
def test_every_byte_arrives_through_fbx(tmp_path, target):
    ids = np.arange(256) * 257
    triangles = np.arange(3 * 256).reshape(-1, 3)
    colors = {DATA_COLORS: id_colors(np.repeat(ids[:, None], 3, axis=1))}
    write_fbx(
        tmp_path / "a.fbx", Mesh(np.random.default_rng(0).random((768, 3)), triangles, colors=colors), "a", target
    )
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "a.fbx"), colors_type="LINEAR")
    (item,) = bpy.context.scene.objects
    read = np.array([each.color[:] for each in item.data.color_attributes[0].data])[::3]
    assert (ids_of(read) == ids).all() and (ids_of(read, np.floor) == ids).all()


def test_the_command_keeps_ids_in_a_ledger_of_its_own_for_any_target(run, tmp_path):
    """A scene in centimetres, far from its origin."""
    bpy.context.scene.unit_settings.scale_length = 0.01
    root = empty(location=(50_000, 20_000, 0), scale=(100, 100, 100))
    for wall in row("A", "B", "C"):
        wall.parent = root
    flags = ("hlod", save(tmp_path / "row.blend"), "--ids", "ids.json", "--check", *QUICK_FLAGS)
    assert run(*flags, "--target", "unreal", "--out", "first")[0] == 0
    bounds = table(api.load("first/row_hlod"))["pieces"][1]["bounds"]
    np.testing.assert_allclose(bounds, [[50_050, -20_010, 0], [50_150, -19_990, 200]], atol=0.01)
    bpy.data.objects.remove(bpy.data.objects["A"])
    bpy.data.objects["C"].name = "0"
    save(tmp_path / "row.blend")
    assert run(*flags, "--origin", "center", "--scale", 2, "--out", "second")[0] == 0
    assert [(each["id"], each["name"]) for each in table(api.load("second/row_hlod"))["pieces"]] == [(2, "B"), (3, "0")]
    before = snapshot(tmp_path / "second")
    (tmp_path / "ids.json").write_text('{"next_id": 4}')
    code, _, error = run(*flags, "--out", "second")
    assert code == 2 and "ledger of IDs is damaged" in error and snapshot(tmp_path / "second") == before


def test_no_bake_forgets_the_ids_that_were_given_out(copy, tmp_path):
    def bake(kind="hlod", **settings):
        api.bake(kind, bpy.context.scene.collection, out=copy.folder.parent, name="front", **settings)

    with pytest.raises(InputError, match="ledger of IDs, which this bake would delete"):
        bake("impostor")
    (tmp_path / "old.json").write_text('{"next_id": 5, "pieces": []}')
    with pytest.raises(InputError, match=r"has given out IDs that .*old.json lacks"):
        bake(ids=tmp_path / "old.json")
    copy.files["pieces"].path.unlink()
    with pytest.raises(InputError, match=r"front_pieces.json is missing"):
        bake()


def test_a_stray_piece_is_named(tmp_path):
    row("A", "B", "Stray")[2].location.x = 5000
    with pytest.raises(InputError, match="'Stray' is 4,999 m from"):
        api.bake("hlod", bpy.context.scene.collection, out=tmp_path)


def test_the_same_job_gives_the_same_bytes(copy):
    before = snapshot(copy.folder)
    api.bake("hlod", bpy.context.scene.collection, out=copy.folder.parent, name="front", **QUICK)
    assert snapshot(copy.folder) == before


def test_modules_are_shared_as_far_as_their_texels_can_be():
    def tinted(nodes):
        info = nodes.add("ObjectInfo").outputs
        return nodes.vector("SCALE", info["Color"], info["Random"])

    first, stretched, giant, red, flat = row(
        "A", "Stretched", "Giant", "Red", "Flat", mesh=mesh_of(DOORWAY, glowing(tinted))
    )
    stretched.scale, giant.scale, red.color, flat.scale.y = (-1.5, 1, 0.8), (5, 5, 5), (1, 0, 0, 1), 0
    duplicate(first, "Applied", (0, 0, 0)).data.transform(Matrix.Translation((7, 8, 9)) @ Matrix.Rotation(1, 4, "Z"))
    duplicate(first, "Sheared", (0, 0, 0)).data.transform(Matrix.Shear("XY", 4, (0.1, 0)))
    duplicate(first, "Painted", (0, 0, 0)).data.materials[0] = principled(GREEN)
    source = model()
    groups = sorted(sorted(source.parts[part].name for part in module.parts) for module in modules_of(source))
    assert groups == [["A", "Applied", "Flat", "Stretched"], ["Giant"], ["Painted"], ["Red"], ["Sheared"]]
    for module in modules_of(source):
        for part, placement in zip(module.parts, module.placements, strict=True):
            truth = next(replace(source, parts=[source.parts[part]]).triangles())
            np.testing.assert_allclose(module.triangles @ placement[:3, :3].T + placement[:3, 3], truth, atol=1e-3)


@pytest.mark.parametrize("way", ["name", "mesh name", "property", "applied", "prefab"])
def test_an_artists_last_lod_is_used_and_is_no_piece(way):
    wall, _ = row("Wall_LOD0" if way in ("name", "applied", "prefab") else "First", "Other", mesh=mesh_of(DOORWAY))
    shape = box((-0.5, -0.1, 0), (0.5, 0.1, 2))[:10]
    lod = linked("Simple" if way == "property" else "Wall_LOD2", mesh_of(shape), location=(0, 9, 0))
    lod.modifiers.new("Only in renders", "MIRROR").show_viewport = False
    if way == "property":
        wall.data["bakehouse_last_lod"], lod.hide_render = "Simple", True
    else:
        middle = linked("Wall_LOD1", mesh_of(DOORWAY))
    if way == "mesh name":
        wall.data.name = "Wall"
    if way == "applied":
        wall.data.transform(Matrix.Scale(100, 4))
        wall.scale = bpy.data.objects["Other"].scale = (0.01,) * 3
    if way == "prefab":
        instance("Placed", prefab("Kit", wall, middle, lod))
    source = model()
    (module,) = modules_of(source)
    (low,) = last_lods([module], 0, Progress())
    assert len(source.pieces) == 2 and len(low.mesh.triangles) == 20
    np.testing.assert_allclose(np.ptp(low.mesh.positions, axis=0), (1, 0.2, 2), atol=1e-4)
    np.testing.assert_allclose(low.mesh.positions.min(axis=0), module.triangles.min(axis=(0, 1)), atol=1e-4)


def test_unusable_last_lods_and_pieces_are_named():
    (wall,) = row("Wall")
    lod = linked("Wall_LOD1", slab(height=9))
    with pytest.raises(InputError, match="'Wall_LOD1' is the last LOD of 'Wall', but"):
        model()
    lod.name, wall["bakehouse_last_lod"] = "Line", "Missing"
    with pytest.raises(InputError, match="of 'Wall' is 'Missing', which is no mesh"):
        model()
    del wall["bakehouse_last_lod"]
    lod.data = mesh_of(np.array([[(0, 0, 0), (1, 0, 0), (2, 0, 0)]], float))
    with pytest.raises(InputError, match="'Line' have no area"):
        modules_of(model())


def test_triangles_go_where_they_show_and_never_past_the_cap():
    large, small = row("Large", "Small", mesh=mesh_of(DOORWAY))
    small.scale = (0.1,) * 3
    modules = modules_of(model())
    counts = {
        module.name: len(low.mesh.triangles)
        for module, low in zip(modules, last_lods(modules, 44, Progress()), strict=True)
    }
    assert counts[small.name] <= 12 < counts[large.name] and sum(counts.values()) <= 44
    small.data = large.data = slab()
    with pytest.raises(InputError, match="The fewest that work are --triangles 24"):
        last_lods(modules_of(model()), 23, Progress())


def test_the_operators_assign_ids_and_change_only_the_state_of_the_preview(enabled, copy):
    bpy.ops.bakehouse.add_job(kind="hlod")
    stored = bpy.context.scene.bakehouse
    stored.folder, stored.jobs[0].name, stored.jobs[0].source = "//", "front", "scene"
    with pytest.raises(RuntimeError, match="Press Preview first"):
        bpy.ops.bakehouse.destroy_pieces()
    bpy.ops.bakehouse.preview()
    hlod = bpy.data.objects["front preview"]
    words = {each.data.body for each in bpy.data.objects if each.type == "FONT"}
    assert {"Source: 96 triangles", f"HLOD: {len(hlod.data.polygons)} triangles"} < words

    def gone():
        return np.flatnonzero(~standing(hlod[STATE])).tolist()

    for item in bpy.context.scene.objects:
        item.select_set(item.name in ("Fixed", "Copy", "Fence"))
    bpy.ops.bakehouse.destroy_pieces()
    assert gone() == [256, 259] and not hlod[STATE].is_dirty
    bpy.context.view_layer.update()
    ray = hlod.matrix_world @ Vector((9, 0, 1)), Vector((-1, 0, 0))
    assert [pick("front", *ray, restore=False) for _ in range(4)] == [258, 257, 255, 0]
    assert pick("front", *ray, restore=True) == 259 and gone() == [255, 256, 257, 258]
    bpy.ops.bakehouse.destroy_pieces(restore=True, all=True)
    assert gone() == []
    del bpy.data.objects["Doorway"]["bakehouse_id"]
    bpy.ops.bakehouse.assign_ids()
    assert bpy.data.objects["Doorway"]["bakehouse_id"] == 257
    bpy.ops.bakehouse.clear_preview()
    assert not [each for each in bpy.data.images if "state" in each.name]


def test_in_opengl_a_black_texel_removes_just_its_piece(front):
    source, file = front.files["shader"].path.read_text(), Glb.read(front.files["mesh"].path)
    corners = file.values(file.primitives[0]["indices"]).ravel()
    values = {key: file.values(each)[corners] for key, each in file.primitives[0]["attributes"].items()}
    given = {"normal": values["NORMAL"], "tangent": values["TANGENT"], "uv": values["TEXCOORD_0"]}
    with opengl.context() as gl:
        program = gl.program(f"{opengl.VERSION}#define VERTEX\n{source}", opengl.VERSION + source)
        projection = np.array([[1 / 3, 0, 0, -5 / 6], [0, 1, 0, -1], [0, 0, -1, 0], [0, 0, 0, 1]])
        for name, matrix in (("model", np.eye(4)), ("view", np.eye(4)), ("projection", projection)):
            program[f"{name}Matrix"] = matrix.T.ravel().tolist()
        program["ambientColor"] = (1, 1, 1)
        for unit, role in enumerate(("color", "normal", "mask"), 1):
            opengl.bind_texture(gl, program, f"{role}_map", unit, read_image(front.files[role].path), mipmaps=False)
        for _, number, _ in FRONT:
            state = read_image(front.files["state"].path).copy()
            state[number // 256, number % 256] = 0
            opengl.bind_texture(gl, program, "state_map", 0, state, mipmaps=False)
            picture, _ = opengl.draw(gl, program, values["POSITION"], 60, 20, color=values["COLOR_0"][:, :3], **given)
            seen = [each.argmax() if each.any() else None for each in picture[2, 5::10, :3]]
            assert seen == [None if own == number > 0 else np.argmax(paint) for _, own, paint in FRONT]


@needs_glslang
@pytest.mark.parametrize("target", [Target.UNITY, Target.UNREAL])
def test_the_hlsl_compiles(front, tmp_path, target):
    source = shader_file(MATERIAL, target, read_files(front).baked)
    assert "(float3 position, float3 vertex_color, " in source
    compile_hlsl(source, tmp_path)


@pytest.mark.slow
def test_in_eevee_a_destroyed_piece_and_its_shadow_go(copy):
    steps = BAKER.load()
    studio = Studio("Test", bpy.context.scene, (0, -1, 1), shadows=True, samples=2)
    steps.show(read_files(copy), model(), np.pi / 2, studio.scene.collection)
    bpy.data.batch_remove([each for each in studio.scene.objects if each.type == "FONT" or "proxy" in each.name])
    hlod = bpy.data.objects["front preview"]
    hlod.matrix_world = Matrix()
    set_state(hlod[STATE], [0, 255, 258], stands=False)
    studio.add_ground(-0.01, 20)
    studio.aim((2.5, 0, 10), (2.5, 0, 0), ortho_width=6)
    studio.scene.camera.rotation_euler = (0, 0, 0)
    picture = studio.render(120, 80)[..., :3].astype(int)
    tops, shadows, lit = picture[40, 10::20], picture[5, 10::20], picture[75, 60]
    stands = [number not in (255, 258) for _, number, _ in FRONT]
    assert (np.abs(tops - lit).max(axis=1) > 30).tolist() == stands
    assert (shadows.sum(axis=1) < 0.8 * lit.sum()).tolist() == stands


@pytest.mark.filterwarnings("error")
def test_faces_of_no_area_do_not_count_against_a_piece():
    """With them, a fitted shape of as many triangles as the piece's own seemed the cheaper."""
    stone = rock(1, subdivisions=1)
    linked("Untidy", mesh_of(np.vstack([stone, stone[:9, [0, 0, 1]]])))
    (low,) = last_lods(modules_of(model()), 40, Progress())
    assert len(low.mesh.triangles) == len(stone) and low.unlikeness == 0
