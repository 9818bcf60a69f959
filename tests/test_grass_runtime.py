"""Grass in its runtime shader, and its previews."""

import time
from concurrent.futures import ThreadPoolExecutor

import bpy
import numpy as np
import opengl
import pytest
from hlsl import compile_hlsl, needs_glslang
from meadows import blades_in, grown, in_memory, wrapped
from plants import failures

from bakehouse import api
from bakehouse.bakers.common.plants import filming
from bakehouse.bakers.common.plants.blowing import Wind
from bakehouse.bakers.grass_cluster import preview
from bakehouse.bakers.grass_cluster.shader import material
from bakehouse.core.arrays import normalized
from bakehouse.core.images import read_image
from bakehouse.core.progress import Progress
from bakehouse.core.raster import silhouettes
from bakehouse.core.views import Views
from bakehouse.pipeline.storage import read_files
from bakehouse.pipeline.tasks import preview_task
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.functions import shader
from bakehouse.shading.language import Float
from bakehouse.shading.library.grass import seen_normal


def runtime(stored, **inputs):
    wind = Wind(stored, material=material(stored.settings, stored.baked))
    wind.inputs.update(inputs)
    return wind


def swings(blades, **inputs):
    """(blades, moments): each tip's way down a steady wind, of mean 0 and length 1."""
    wind, tips = runtime(blades.stored, gustiness=0.0, **inputs), blades.roots + blades.tips
    ways = np.stack([wind.moved(tips, blades.tip_corners, (0.6, 0, 0), at)[:, 0] for at in np.arange(30) * 0.37], 1)
    return normalized(ways - ways.mean(axis=1, keepdims=True))


def test_a_clump_swings_in_step_by_its_setting_also_across_a_tiles_edge():
    together, apart = (blades_in(in_memory(blades=400, share_wind=share)) for share in (1, 0))
    offsets, is_same = together.roots[:, None] - together.roots, together.clumps[:, None] == together.clumps
    is_near = np.linalg.norm(offsets, axis=-1) < 0.7
    here, loose = swings(together), swings(apart)
    assert (here @ here.T)[is_same & is_near].mean() > 0.7 and abs((here @ here.T)[~is_same & is_near].mean()) < 0.2
    assert (loose @ loose.T)[is_same & is_near].mean() < 0.25
    next_tile = swings(together, placement_origin=np.array([2.0, 0, 0]))
    is_across = is_same & (offsets[..., 0] > 1.3) & (abs(offsets[..., 1] - wrapped(offsets[..., 1], 2)) < 1)
    assert is_across.any() and (here @ next_tile.T)[is_across].mean() > 0.7


def test_thinning_takes_blades_by_rank_and_keeps_the_coverage():
    blades = blades_in(in_memory(blades=1500))
    views = Views.tight(
        blades.mesh.positions, normalized(np.array([(1, 0.2, 0.15), (0.3, 1, 0.6), (0, 0.2, 1)])), 256, 0.1
    )
    whole = silhouettes(blades.corners, views).sum(axis=(1, 2))
    for octaves, share in ((2, 0.5), (3, 0.25)):
        wind = runtime(blades.stored, viewer=np.array([0, 6000.0 * 2**octaves, 0]), lod_scale=1000.0)
        moved = wind.moved(blades.corners, np.arange(blades.mesh.triangles.size), (0, 0, 0), 0.0)
        areas = np.bincount(
            blades.labels, np.linalg.norm(np.cross(*(moved[:, 1:] - moved[:, :1]).swapaxes(0, 1)), axis=1)
        )
        assert np.array_equal(areas > 1e-9, blades.ranks < share)
        assert np.allclose(silhouettes(moved, views).sum(axis=(1, 2)), whole, rtol=0.1)


def test_a_back_face_is_lit_as_its_front_and_never_edge_on():
    normal, to_eye = normalized(np.array([0.6, 0, 0.8])), normalized(np.array([[1, 0, 0.5], [-1, 0, 0.1]]))
    front, back = (
        evaluate(seen_normal, {"normal": normal * side, "up": (0, 0, 1), "to_eye": to_eye})["result"]
        for side in (1, -1)
    )
    assert np.allclose(front, back) and np.allclose(front[0], normal) and front[1] @ to_eye[1] > 0.3


def test_threads_may_be_the_first_to_run_a_shader():
    @shader
    def slow(value: Float) -> Float:
        time.sleep(0.02)
        return value + 1

    @shader
    def outer(value: Float) -> Float:
        return slow(value) * 2

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: evaluate(outer, {"value": each})["result"], range(4))) == [2, 4, 6, 8]
    assert outer.results["result"] in outer.steps and slow.results["result"] in slow.steps


def test_the_glsl_compiles(tmp_path):
    source = grown(tmp_path, blades=5)[0].files["shader"].path.read_text()
    with opengl.context() as gl:
        program = gl.program(f"{opengl.VERSION}#define VERTEX\n{source}", opengl.VERSION + source)
        assert {"wind", "lod_scale", "vertex_tint"} <= set(program) and "gl_FragDepth" not in source


@needs_glslang
def test_the_hlsl_compiles(tmp_path):
    compile_hlsl(grown(tmp_path, blades=5, target="unreal")[0].files["shader"].path.read_text(), tmp_path)


def test_a_lod_mask_of_the_patch_keeps_its_ranks_and_clumps(tmp_path):
    bake, blades = grown(tmp_path, blades=120)
    levels = api.bake("lod-mask", bake, out=tmp_path)
    masked = blades_in(read_files(levels))
    assert np.allclose(masked.roots, blades.roots, atol=1e-5) and np.array_equal(masked.clumps, blades.clumps)
    assert "clumps_vertex" in levels.files["shader"].path.read_text() and "files" not in failures(bake)


@pytest.mark.slow
def test_the_headless_preview_shows_green_grass_and_saves_a_scene(tmp_path, monkeypatch):
    for module, name, value in (
        *((filming, name, value) for name, value in (("FRAMES", 2), ("COLUMNS", 2), ("PIXELS", 48))),
        *((preview, name, value) for name, value in (("WIDTH", 144), ("HEIGHT", 80))),
    ):
        monkeypatch.setattr(module, name, value)
    bake, _ = grown(tmp_path, cards=4, card_size=64)
    meadow, _, far, _, blend = preview_task(bake, tmp_path / "seen", None, Progress())
    red, green, blue = read_image(meadow)[40:, :, :3].mean(axis=(0, 1))
    assert green > 1.1 * red > 1.3 * blue and green > 80
    thirds = [each[each[..., 1] > each[..., 2]][:, :2].mean(axis=0) for each in np.split(read_image(far), 3, axis=1)]
    assert np.allclose(thirds[1:], thirds[0], atol=25)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    assert sum(each.name.startswith("grass-cluster preview") for each in bpy.context.scene.objects) == 9
