"""The marches and the material, in numpy, GLSL and EEVEE, against rays that are walked in tiny steps."""

from dataclasses import replace

import bpy
import numpy as np
import opengl
import pytest
from build import linked, node_material
from camera import Camera, axes_from, render_floats
from hlsl import compile_hlsl, needs_glslang
from mathutils import Euler, Matrix
from test_cone_step_cones import landscape, stored

from bakehouse import api
from bakehouse.bakers.cone_step.checks import trial_of
from bakehouse.bakers.cone_step.cones import cone_roots
from bakehouse.bakers.cone_step.marches import parallax_march
from bakehouse.bakers.cone_step.settings import Method
from bakehouse.bakers.cone_step.shader import baked_material, material, variant_of
from bakehouse.bakers.cone_step.tracing import Rays
from bakehouse.bakers.cone_step.trial import ALL_ANGLES, Trial
from bakehouse.core.arrays import normalized
from bakehouse.core.images import read_image, write_image
from bakehouse.core.mesh import Mesh
from bakehouse.core.mips import MipChain
from bakehouse.core.texture import Sampling, Texture, to_floats
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.backends.nodes import Groups
from bakehouse.shading.eevee_inputs import Inputs
from bakehouse.shading.images import texture_image
from bakehouse.shading.material import constants
from bakehouse.shading.shadows import shadow_tint

SIDE, DEPTH = 48, 0.08
TO_EYE, TO_SUN = normalized(np.array([0.5, -0.7, 0.45])), normalized(np.array([-0.8, 0.3, 0.2]))
ROWS, COLUMNS = (np.indices((64, 128)) + 0.5) / np.array([64, 128])[:, None, None]
UV_MAP = np.dstack([COLUMNS, ROWS, 0 * ROWS]).astype(np.float32)
"""As a colour map, it shows where each pixel read."""


def waves(u, v):
    return (
        0.5 + 0.3 * np.sin(2 * np.pi * (3 * u + 0.1)) * np.cos(2 * np.pi * (2 * v + 0.2)) + 0.2 * np.sin(2 * np.pi * v)
    )


def first_hit(clearance, length, count=1500):
    """How far each ray gets before `clearance` of that distance is negative, or NaN if it never is."""
    distances = np.linspace(0, 1, count)[:, None] * length
    is_under = clearance(distances) < 0
    found = np.take_along_axis(np.broadcast_to(distances, is_under.shape), is_under.argmax(axis=0)[None], 0)[0]
    return np.where(is_under.any(axis=0), found, np.nan)


def trial_on(heights, method=Method.RELAXED, wrap=True, depth=0.2):
    cone = np.dstack([heights, cone_roots(heights, method, wrap), heights])
    return Trial(cone, wrap, {"depth": depth, "stretch": (1, 1), "peak": to_floats(heights).max()})


@pytest.mark.parametrize("wrap", [True, False])
def test_the_exact_tracer_agrees_with_tiny_steps(wrap):
    trial = trial_on(stored(landscape("noise", (9, 14), np.random.default_rng(0)), "uint8"), wrap=wrap)
    rays = trial.rays(300, ALL_ANGLES, 0)

    def clearance(depth):
        u, v = np.moveaxis(rays.uv + rays.travel * depth[..., None], -1, 0)
        return 1 - depth - trial.cone.sample(u, v, np.zeros(1))[..., 0]

    np.testing.assert_allclose(trial.truth(rays), first_hit(clearance, 1.001), atol=0.001)


@pytest.mark.parametrize(
    ("kind", "dtype", "method", "wrap"),
    [
        ("rough waves", "uint8", Method.RELAXED, True),
        ("noise", "uint16", Method.RELAXED, False),
        ("terraces", "uint8", Method.RELAXED, True),
        ("dome", "float16", Method.RELAXED, False),
        ("spikes", "uint8", Method.RELAXED, True),
        ("ramp", "uint16", Method.RELAXED, True),
        ("waves", "float16", Method.CONSERVATIVE, True),
    ],
)
def test_cone_steps_land_on_the_surface(kind, dtype, method, wrap):
    trial = trial_on(stored(landscape(kind, (70, 100), np.random.default_rng(2)), dtype), method, wrap)
    rays = trial.rays(8000, ALL_ANGLES, 0)
    rays.travel[:300, 0] = rays.travel[200:500, 1] = 0  # Along each axis, and straight down.
    rays.uv[::2] += np.float32(20 * wrap)
    hits, truth = trial.march(rays, 128), trial.truth(rays)
    assert trial.missed(rays, hits["depth"], truth) == 0
    assert np.percentile(abs(hits["depth"] - truth), 99) < 1e-3
    np.testing.assert_allclose(hits["uv"], rays.uv + rays.travel * hits["depth"][:, None], atol=1e-5)


def test_no_ray_passes_through_a_ridge_that_it_meets_from_over_half_a_map_away():
    heights = np.zeros((8, 64), np.uint8)
    heights[:, 28:60] = 255
    trial = trial_on(heights)
    rays = Rays(np.linspace((0, 0.5), (0.4, 0.5), 500), np.linspace((3, 0), (30, 0), 500))
    assert trial.missed(rays, trial.march(rays, 256)["depth"], trial.truth(rays)) == 0


def test_parallax_occlusion_converges_but_needs_more_reads():
    trial = trial_on(stored(landscape("rough waves", (128, 128), np.random.default_rng(2)), "uint8"))
    rays = trial.rays(4000, ALL_ANGLES, 0)
    truth, cone = trial.truth(rays), trial.march(rays, 32)
    coarse, fine = (trial.march(rays, layers, parallax_march(trial.layout, 256)) for layers in (8, 256))
    misses = [trial.missed(rays, each["depth"], truth) for each in (cone, fine, coarse)]
    assert misses[0] <= misses[1] < 0.5 and misses[2] > 3
    assert cone["reads"].mean() < fine["reads"].mean() / 4 and cone["steps"].max() <= 32


@pytest.fixture(scope="module")
def bakes(tmp_path_factory):
    out = tmp_path_factory.mktemp("relief")
    write_image(out / "a_height.png", stored(waves(COLUMNS, ROWS), "uint16")[..., None])
    tiles = api.bake("wang-tiles", out / "a_height.png", out=out, tile_size=16)
    settings = {
        "plain": {},
        "parallax": {"march": "parallax", "steps": 64},
        "clipped": {"silhouette": True, "wrap": False, "target": "unity"},
        "wang": {"source": tiles, "target": "unreal"},
        "wang glsl": {"source": tiles},
    }
    shared = {"source": out / "a_height.png", "out": out, "depth": DEPTH, "steps": 32}
    return {name: read_files(api.bake("cone-step", name=name, **shared | each)) for name, each in settings.items()}


def floor_truth(points, to_eye=TO_EYE, to_sun=TO_SUN):
    """For points on the floor of 1 by 0.5, with +Y up its image: the UV that is seen, its normal, and if it is lit."""

    def clearance(point):
        return point[..., 2] / DEPTH + 1 - waves(point[..., 0], 1 - 2 * point[..., 1])

    seen = points - to_eye * first_hit(lambda far: clearance(points - to_eye * far[..., None]), 0.4)[:, None]
    is_lit = np.isnan(first_hit(lambda far: clearance(seen + to_sun * (far[..., None] + 0.002)), 0.4))
    normal = normalized(np.stack([clearance(seen + step) - clearance(seen - step) for step in np.eye(3) * 1e-4], 1))
    return np.stack([seen[:, 0], 1 - 2 * seen[:, 1]], axis=1), normal, is_lit


def floor_pixels():
    """Where an orthographic camera's rays enter the floor, and which pixels do so clear of its edges."""
    axes, steps = axes_from(TO_EYE), ((np.arange(SIDE) + 0.5) / SIDE - 0.5) * 0.8
    origins = np.array([0.5, 0.25, 0]) + steps[None, :, None] * axes[0] - steps[:, None, None] * axes[1]
    points = origins - TO_EYE * origins[..., 2:] / TO_EYE[2]
    on = (abs(points[..., :2] - (0.5, 0.25)) < (0.49, 0.24)).all(axis=-1)
    return points[on], on


CORNERS = np.array([(0, 0, 0), (1, 0, 0), (1, 0.5, 0), (0, 0, 0), (1, 0.5, 0), (0, 0.5, 0)], float)


def draw_glsl(bake, color, sun):
    """The floor is turned and shrunk in the world, and the camera and the sun go with it."""
    model = np.array(Matrix.LocRotScale((3, -2, 1), Euler((0.4, -0.7, 2.2)), (0.5, 0.5, 0.5)))
    camera = np.eye(4)
    camera[:3, :3], camera[:3, 3] = axes_from(TO_EYE).T, np.array([0.5, 0.25, 0]) + 2 * TO_EYE
    source = bake.paths["shader"].read_text()
    with opengl.context() as gl:
        program = gl.program(opengl.VERSION + "#define VERTEX\n" + source, opengl.VERSION + source)
        matrices = {"model": model, "view": np.linalg.inv(model @ camera), "projection": np.diag([2.5, 2.5, -0.2, 1])}
        for name, matrix in matrices.items():
            program[f"{name}Matrix"].write(np.float32(matrix.T).tobytes())
        controls = {name: each.default for name, each in baked_material(bake.settings, bake.baked).controls.items()}
        lights = {"sunDirection": tuple(model[:3, :3] @ TO_SUN * 2), "sunColor": (sun,) * 3}
        for name, value in {**controls, **lights, "ambientColor": (1 - sun,) * 3}.items():
            if name in program:
                program[name] = value
        for unit, (name, pixels) in enumerate({"cone": bake.baked.textures["cone"].pixels, "color": color}.items()):
            opengl.bind_texture(gl, program, f"{name}_map", unit, pixels, wrap=True, mipmaps=False)
        uv = CORNERS[:, :2] * (1, -2) + (0, 1)
        frame = {"normal": [(0, 0, 1)] * 6, "tangent": [(1, 0, 0, 1)] * 6}
        return opengl.draw(gl, program, CORNERS, SIDE, SIDE, uv=uv, **frame)[0]


def assert_near(found, wanted, tolerance, percentile):
    assert np.percentile(abs(found - wanted), percentile) < tolerance


@pytest.mark.parametrize("name", ["plain", "parallax"])
def test_the_glsl_file_shifts_lights_and_shadows(name, bakes):
    points, on = floor_pixels()
    uv, normal, is_lit = floor_truth(points)
    found = draw_glsl(bakes[name], UV_MAP, 0.0)[on, :2]
    inner = (abs(uv % 1 - 0.5) < 0.48).all(axis=1)  # Where the map wraps, its two ends blend.
    assert_near(found[inner], uv[inner] % 1, 0.004, 97)
    lit, facing = draw_glsl(bakes[name], np.ones_like(UV_MAP), 1.0)[on, 0], np.maximum(normal @ TO_SUN, 0)
    assert_near(lit[is_lit], facing[is_lit], 0.08, 90)
    is_shadowed = ~is_lit & (facing > 0.2)
    assert is_shadowed.sum() > 15 and np.median(lit[is_shadowed]) < 0.02


def test_the_glsl_file_follows_the_wang_tiling(bakes):
    bake = bakes["wang glsl"]
    trial, (points, on) = trial_of(bake), floor_pixels()
    travel = np.tile(TO_EYE[:2] * (-1, 2) / TO_EYE[2] * DEPTH, (len(points), 1))
    rays = Rays(points[:, :2] * (1, -2) + (0, 1), travel)
    # The heights serve as the colour too, so each pixel shows the height of its hit.
    heights = read_image(bake.paths["cone"])[..., :1]
    assert_near(draw_glsl(bake, heights, 0.0)[on, 0], 1 - trial.truth(rays), 0.005, 97)


@pytest.mark.slow
def test_eevee_reads_the_true_hit_and_clips_the_silhouette(bakes):
    bake, (points, on) = bakes["clipped"], floor_pixels()
    shading = material(replace(variant_of(bake.settings, bake.baked), shadow=None, most_steps=8), bake.baked)
    images = dict.fromkeys(("color", "roughness"), texture_image("UV", Texture(UV_MAP, sampling=Sampling())))

    def unlit(nodes):
        bindings = bake.bindings(shading, {"relief_steps": 8, "sun_direction": TO_SUN}, images)
        surface = Inputs(nodes, Groups(), shading, bindings).call(shading.surface)
        return nodes.value(
            "Emission", nodes.vector("MULTIPLY_ADD", surface["alpha"][0], (0, 0, 1), surface["color"][0])
        )

    # Mirrored, so that the mesh's handedness counts.
    mirrored, triangles = CORNERS * (-1, 1, 1), np.arange(6).reshape(2, 3)
    mesh = meshes.to_blender(
        Mesh(mirrored, triangles[:, ::-1], {"UVMap": (CORNERS[:, :2] * (1, 2))[triangles[:, ::-1]]}), "A"
    )
    mesh.materials.append(node_material(unlit))
    linked("Floor", mesh, scale=(-1, 1, 1))
    scene = bpy.context.scene
    Camera(scene, (0.5, 0.25, 0), 0.4, SIDE).aim(TO_EYE)
    scene.render.engine, scene.eevee.taa_render_samples, scene.render.filter_size = versions.EEVEE, 1, 0
    pixels, uv = render_floats(scene)[on], floor_truth(points)[0]
    margin = 0.5 - abs(uv - 0.5).max(axis=1)
    assert_near(pixels[margin > 0.02, :2], uv[margin > 0.02], 0.004, 90)
    assert (margin < -0.02).sum() > 30 and pixels[margin < -0.02, 2].max() < 0.5 < pixels[margin > 0.02, 2].mean()


def test_a_column_shows_its_relief_and_its_outline(bakes):
    """The map goes twice round an upright cylinder, seen along +Y."""
    bake, radius = bakes["clipped"], 1 / np.pi
    x, z = (each.ravel() for each in np.meshgrid(np.linspace(-0.999, 0.999, 90) * radius, np.linspace(0.02, 0.48, 20)))
    points = np.stack([x, -np.sqrt(radius**2 - x**2), z], axis=1)

    def uv_of(x, y):
        return np.arctan2(x, -y) * radius + 0.5, 1 - 2 * z

    def clearance(far):
        return (np.hypot(x, points[:, 1] + far) - radius) / DEPTH + 1 - waves(*uv_of(x, points[:, 1] + far))

    true_u = uv_of(x, points[:, 1] + first_hit(clearance, -2 * points[:, 1]))[0]
    shading = material(replace(variant_of(bake.settings, bake.baked), shadow=None), bake.baked)
    normal, maps = points * (1, 1, 0) / radius, MipChain(UV_MAP)
    inputs = {
        **{name: each.default for name, each in shading.controls.items()},
        **constants(bake.target, bake.baked.shader),
        **{"position": points, "normal": normal, "tangent": np.cross((0, 0, 1), normal), "bitangent": (0, 0, 1)},
        **{"eye": (0, -1, 0, 0), "to_light": TO_SUN, "uv": np.stack(uv_of(x, points[:, 1]), axis=1)},
        **{"uv_dx": (0, 0), "uv_dy": (0, 0), "uv_bounds": (-9, 0, 9, 1)},
        **{"cone_map": bake.sampler("cone"), "color_map": maps, "roughness_map": maps},
    }
    flat, curved = (evaluate(shading.surface, inputs | {"curvature": (each, 0)}) for each in (0, 1 / radius))
    is_hit, is_front = ~np.isnan(true_u), abs(x) < 0.6 * radius
    assert is_hit.mean() < 0.95 and flat["alpha"].all()
    assert ((curved["alpha"] > 0.5) == is_hit).mean() > 0.96
    assert_near(curved["color"][is_front, 0], true_u[is_front], 0.012, 90)


def test_a_shadow_takes_only_the_suns_share_of_the_colour():
    normals = [(0, 0, 1), (0, 0, 1), (1, 0, 0), (0, 0, -1)]
    tints = evaluate(shadow_tint, {"sunlight": [1, 0, 0, 0], "normal": normals, "to_light": (0, 0, 1)})["result"]
    np.testing.assert_allclose(tints, [1, 0.3, 1, 1], atol=1e-6)


@needs_glslang
@pytest.mark.parametrize("name", ["clipped", "wang"])
def test_the_hlsl_files_compile_and_hold_both_marches(name, bakes, tmp_path):
    source = bakes[name].paths["shader"].read_text()
    assert "void cone_step(" in source and "void parallax_occlusion(" in source
    compile_hlsl(source, tmp_path)
