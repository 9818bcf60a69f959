"""The shaders of Wang tiles and of bombing, in numpy, OpenGL and EEVEE."""

import bpy
import numpy as np
import opengl
import pytest
from hlsl import compile_hlsl, needs_glslang
from wang_sources import atlas, bake_maps, ground, noise, wall

from bakehouse.bakers.common.wang_layout import WangLayout
from bakehouse.bakers.wang_tiles import preview
from bakehouse.bakers.wang_tiles.settings import Lookup
from bakehouse.bakers.wang_tiles.shader import material
from bakehouse.core.images import read_image
from bakehouse.core.mips import MipChain
from bakehouse.core.texture import to_bytes
from bakehouse.pipeline.sources import load_source
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.functions import with_callees
from bakehouse.shading.library.bombing import bombing_with
from bakehouse.shading.library.wang import wang_tile
from bakehouse.shading.material import constants

SIDE = 192
FLAT = {"position": (0, 0, 0), "normal": (0, 0, 1), "tangent": (1, 0, 0), "bitangent": (0, 1, 0)}


def pixel_centers(side=SIDE):
    return np.stack(np.meshgrid(*[np.arange(side) + 0.5] * 2), axis=-1)


def shaded(bake, tiles_per_pixel, start=0.0, lookup=Lookup.WANG, **values):
    """A flat square of the material, in numpy. `start` is its top left corner, in tiles."""
    stored = read_files(bake)
    made = material(lookup, 3, stored.baked.textures)
    step = np.multiply(bake.shader["tile_uv"], tiles_per_pixel)
    inputs = {
        **constants(stored.target, bake.shader),
        **{name: control.default for name, control in made.controls.items()},
        **{f"{role}_map": stored.sampler(role) for role in stored.baked.textures},
        "uv": pixel_centers() * step + np.multiply(bake.shader["tile_uv"], start),
        "uv_dx": step * (1, 0),
        "uv_dy": step * (0, 1),
    }
    return evaluate(made.surface, inputs | FLAT | values)


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    return bake_maps(tmp_path_factory.mktemp("wang"), ground(), tiling="corner")


@pytest.mark.parametrize("tiling", ["edge", "corner"])
def test_filtered_reads_equal_those_of_the_tiles_laid_out_in_full(tiling, tmp_path):
    """Between texels, across borders and corners, and in the first mip."""
    bake = bake_maps(tmp_path, {"color": ground()["color"]}, tiling=tiling, tile_size=32)
    layout, cells = WangLayout.of_shader(bake.shader), pixel_centers(16) - 8.5
    tiles = evaluate(wang_tile, {**bake.shader, "cell": cells})["result"] @ (1, layout.side)
    whole = MipChain(layout.lay(layout.split(atlas(bake, "color")), tiles.astype(int)), srgb=True)
    for texels, level in ((0.7, 0), (2, 1)):
        u, v = np.float32((pixel_centers() * texels / 32 + 8 - 2.21) / 16).transpose(2, 0, 1)
        inside = u < 0.99
        wanted = whole.sample(u, v, np.float32(level))[..., :3]
        assert abs(shaded(bake, texels / 32, -2.21)["color"] - wanted)[inside & inside.T].max() < 1e-3


def test_the_lookup_reads_each_map_once(baked):
    surface = material(Lookup.WANG, 3, read_files(baked).baked.textures).surface
    reads = [step.args[0].detail for each in with_callees(surface) for step in each.steps if "sample" in step.op]
    assert sorted(reads) == ["color_map", "normal_map"]


def bombed(pixels, samples, **bombing):
    inputs = {"cell": (0.3, 0.3), "offsets": (1000, 1000), "turn": 0.0, "likeness": 0.0} | bombing
    inputs = {f"bombing_{name}": value for name, value in inputs.items()}
    inputs |= {"image": MipChain(pixels, wrap=True), "plain_uv": pixel_centers(256) / 128}
    return evaluate(bombing_with(samples), {**inputs, "plain_dx": (0, 0), "plain_dy": (0, 0)})["result"][..., 0]


@pytest.mark.parametrize("samples", [2, 3, 6])
def test_bombing_keeps_the_contrast_that_plain_blending_loses(samples):
    pixels = np.float32(np.random.default_rng(0).normal(0.4, 0.1, (128, 128, 1)))
    kept, plain = (bombed(pixels, samples, offsets=(128, 128), likeness=likeness) for likeness in (0.0, 1.0))
    assert (kept.mean(), kept.std()) == pytest.approx((0.4, 0.1), rel=0.03) and plain.std() < 0.095
    assert abs(np.corrcoef(kept[:128].ravel(), kept[128:].ravel())[0, 1]) < 0.1


def test_bombing_has_no_edges():
    wave = np.float32(0.5 + 0.3 * np.sin(np.indices((128, 128, 1)).sum(axis=0) * np.pi / 32))
    largest = [abs(np.diff(bombed(wave, samples, cell=(1, 1), turn=1.0))).max() for samples in (1, 3)]
    assert largest[0] > 0.3 and largest[1] < 0.1


def test_bombing_keeps_bricks_in_phase(tmp_path):
    maps = wall((300, 360), 20, 60, (0, 0.5))
    bake = bake_maps(tmp_path, {"color": maps["color"], "ao": maps["height"]})
    tiled, scattered = (shaded(bake, 1 / 64, lookup=lookup)["occlusion"] for lookup in Lookup)
    assert np.corrcoef(tiled.ravel(), scattered.ravel())[0, 1] > 0.9


@pytest.mark.parametrize(("target", "lookup"), [("unreal", "wang"), ("gltf", "bombing"), ("unreal", "bombing")])
def test_normals_follow_the_slopes_also_where_patches_are_turned(target, lookup, tmp_path):
    maps = ground()
    bake = bake_maps(tmp_path, {"roughness": maps["height"], "normal": maps["normal"]}, target=target)
    surface = shaded(bake, 1 / 64, lookup=Lookup(lookup), bomb_turn=1.0)
    down, across = np.gradient(surface["roughness"])
    assert np.corrcoef(surface["normal"][..., :2].ravel(), np.dstack([-across, down]).ravel())[0, 1] > 0.8


@pytest.mark.parametrize(("lookup", "colors", "texels"), [("wang", 2, 0.8), ("wang", 4, 4), ("bombing", 2, 0.6)])
def test_glsl_agrees_with_numpy_and_takes_the_right_mip_at_borders(lookup, colors, texels, tmp_path):
    size = 128 // colors**2 * 2
    maps = {role: ground()[role] for role in ("color", "normal")}
    bake = bake_maps(tmp_path, maps, lookup=lookup, colors=colors, tiling="corner", tile_size=size)
    surface, sun = shaded(bake, texels / size, -1.3, Lookup(lookup), bomb_turn=0.5), np.array([0.48, 0.6, 0.64])
    corners = np.array([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)])
    code = bake.files["shader"].path.read_text()
    with opengl.context() as gl:
        program = gl.program(opengl.VERSION + "#define VERTEX\n" + code, opengl.VERSION + code)
        for unit, role in enumerate(maps):
            opengl.bind_texture(gl, program, f"{role}_map", unit, atlas(bake, role), role == "color", wrap=True)
        uniforms = dict.fromkeys(("modelMatrix", "viewMatrix", "projectionMatrix"), tuple(np.eye(4).ravel()))
        uniforms |= {"sunDirection": tuple(sun), "sunColor": (1, 1, 1), "bomb_size": 1.0, "bomb_turn": 0.5}
        for name in uniforms.keys() & set(program):
            program[name] = uniforms[name]
        drawn, _ = opengl.draw(
            gl,
            program,
            np.insert((corners * 2 - 1) * (1, -1), 2, 0, axis=1),
            SIDE,
            SIDE,
            uv=(corners * SIDE * texels / size - 1.3) * bake.shader["tile_uv"],
            normal=[(0, 0, 1)] * 6,
            tangent=[(1, 0, 0, 1)] * 6,
        )
    errors = abs(drawn[..., :3] - surface["color"] * (surface["normal"] @ sun).clip(0)[..., None]).max(axis=2)
    assert np.quantile(errors, 0.998) < 0.02


@needs_glslang
@pytest.mark.parametrize(("target", "lookup"), [("unity", "wang"), ("unreal", "bombing")])
def test_hlsl_files_compile_and_hold_both_cures(target, lookup, tmp_path):
    code = bake_maps(tmp_path, ground(), target=target, lookup=lookup, tile_size=16).files["shader"].path.read_text()
    assert " wang_read(" in code and " bombed(" in code
    compile_hlsl(code, tmp_path)


@pytest.mark.slow
def test_the_preview_shows_the_repeats_that_only_plain_tiling_has(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "PICTURE", (360, 96))
    monkeypatch.setattr(preview, "VIEWS", {"far": 1 / 36})
    monkeypatch.setattr(preview, "PITCH", np.radians(89.9))
    bake = bake_maps(tmp_path, {"photo": to_bytes(noise((128, 128), 10) * 2 - 0.5)}, tile_size=32, bombing_samples=2)
    picture, blend = preview.preview(read_files(bake), load_source(bake.job), tmp_path)
    panels = [each[:, 4:-4] for each in np.split(read_image(picture)[..., 1].astype(float), 3, axis=1)]
    # The source spans four tiles, and a tile ten pixels.
    repeats = [np.corrcoef(each[:, 40:].ravel(), each[:, :-40].ravel())[0, 1] for each in panels]
    assert repeats[0] > 0.9 and max(repeats[1:]) < 0.4
    for each in panels[1:]:
        assert each.mean() == pytest.approx(panels[0].mean(), rel=0.06)
        assert each.std() == pytest.approx(panels[0].std(), rel=0.25)
    assert bpy.data.filepath == str(blend) and all(image.packed_file for image in bpy.data.images)
    assert {"Wang Read", "Bomb"} <= set(bpy.data.node_groups.keys())
