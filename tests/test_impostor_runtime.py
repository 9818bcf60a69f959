"""The shader as engines get it, drawn for real and held against analytic balls."""

import bpy
import numpy as np
import opengl
import pytest
from build import SMALL, balls, hit_balls, linked, node_material
from camera import Camera, axes_from, render_floats
from hlsl import compile_hlsl, needs_glslang
from mathutils import Euler, Matrix

from bakehouse import api
from bakehouse.bakers.impostor.drawing import Drawing
from bakehouse.bakers.impostor.shader import material
from bakehouse.core.sphere import Sphere
from bakehouse.core.views import Views
from bakehouse.pipeline.storage import read_files
from bakehouse.scene import meshes, versions
from bakehouse.scene.scratch import add_object

SIDE = 96
Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])
SUN = np.array([0.48, -0.6, 0.64])
SECOND_SUN = np.array([-0.48, -0.36, 0.8])
GROUND, SHADOWS_AT = -0.4, (-0.1, 1.0, 0)
MIDDLE = np.array([0.1, 0.1, 1.1])
POSES = {
    "plain": np.eye(4),
    "turned": np.array(Matrix.LocRotScale((3, -2, 1), Euler((0.1, -0.1, 2.2)), (0.8, 0.8, 0.8))),
    "stretched and mirrored": np.array(Matrix.LocRotScale((0, 0, 0), Euler((0, 0, 0.7)), (-0.6, 0.9, 1.1))),
}


@pytest.fixture(scope="module")
def bakes(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True)
    root, out = balls(), tmp_path_factory.mktemp("runtime")
    settings = {name: {"layout": name} for name in ("hemi", "sphere", "ring")} | {"unreal": {"target": "unreal"}}
    return {
        name: read_files(api.bake("impostor", root, out=out, name=name, size=512, **each))
        for name, each in settings.items()
    }


def camera_rays(pose, toward, perspective):
    """In Blender's axes: the camera's pose, and a ray for each pixel. It frames 1.8 either side of the balls."""
    axes, camera = axes_from(toward), np.eye(4)
    camera[:3, :3], camera[:3, 3] = axes.T, (pose @ [*MIDDLE, 1])[:3] + 9 * axes[2]
    steps = ((np.arange(SIDE) + 0.5) / SIDE * 2 - 1) * 1.8
    across = steps[None, :, None] * axes[0] - steps[:, None, None] * axes[1]
    origins, directions = (
        (camera[:3, 3] + 0 * across, across - 9 * axes[2])
        if perspective
        else (camera[:3, 3] + across, 0 * across - axes[2])
    )
    return camera, origins, directions


def truth(pose, origins, directions):
    """Hit, colour, normal and point, in the world."""
    inverse = np.linalg.inv(pose)
    local = directions @ inverse[:3, :3].T
    hit, color, normal, point = hit_balls(
        origins @ inverse[:3, :3].T + inverse[:3, 3], local / np.linalg.norm(local, axis=-1, keepdims=True)
    )
    normal = normal @ inverse[:3, :3]
    return (
        hit,
        color,
        normal / np.maximum(np.linalg.norm(normal, axis=-1, keepdims=True), 1e-9),
        point @ pose[:3, :3].T + pose[:3, 3],
    )


def iou(first, second):
    return (first & second).sum() / (first | second).sum()


def draw_glsl(stored, pose, camera, perspective):
    """Colour, and distance along the camera's axis."""
    near, far = 1.0, 20.0
    projection = np.diag([1 / 1.8, 1 / 1.8, -2 / (far - near), 1])
    projection[2, 3] = -(far + near) / (far - near)
    if perspective:
        projection = np.diag([5.0, 5, -(far + near) / (far - near), 0])
        projection[2, 3], projection[3, 2] = -2 * far * near / (far - near), -1
    source, card = stored.paths["shader"].read_text(), stored.baked.meshes["mesh"]
    with opengl.context() as gl:
        program = gl.program(f"{opengl.VERSION}#define VERTEX\n{source}", opengl.VERSION + source)
        for name, matrix in {
            "model": Y_UP @ pose @ Y_UP.T,
            "view": np.linalg.inv(Y_UP @ camera),
            "projection": projection,
        }.items():
            program[f"{name}Matrix"].write(np.float32(matrix.T).tobytes())
        program["sunDirection"], program["sunColor"], program["ambientColor"] = (
            tuple(Y_UP[:3, :3] @ SUN),
            (1, 1, 1),
            (0, 0, 0),
        )
        for unit, (role, texture) in enumerate(stored.baked.textures.items()):
            opengl.bind_texture(gl, program, f"{role}_map", unit, texture.pixels, srgb=role == "color")
        color, depth = opengl.draw(gl, program, card.positions[card.triangles], SIDE, SIDE)
    return color, far * near / (far - depth * (far - near)) if perspective else near + depth * (far - near)


@pytest.mark.parametrize("perspective", [False, True])
@pytest.mark.parametrize(
    ("layout", "toward", "pose"),
    [
        *(("hemi", (0.4, -0.8, 0.5), pose) for pose in POSES),
        ("hemi", (0, 0, 1), "plain"),
        ("hemi", (-0.9, 0.3, -0.1), "plain"),
        ("sphere", (-0.3, 0.5, -0.7), "turned"),
        ("ring", (0.05, 1, 0.05), "stretched and mirrored"),
    ],
)
@pytest.mark.slow
def test_glsl_draws_the_source(bakes, layout, toward, pose, perspective):
    camera, origins, directions = camera_rays(POSES[pose], toward, perspective)
    hit, color, normal, point = truth(POSES[pose], origins, directions)
    drawn, distance = draw_glsl(bakes[layout], POSES[pose], camera, perspective)
    both = hit & (drawn[..., 3] > 0)
    assert iou(hit, drawn[..., 3] > 0) > 0.93
    assert abs(drawn[..., :3] - color * np.maximum(normal @ SUN, 0)[..., None])[both].mean() < 0.015
    assert np.median(abs(distance - (camera[:3, 3] - point) @ camera[:3, 2])[both]) < 0.02


def test_glsl_and_numpy_agree(bakes):
    stored, toward = bakes["hemi"], (0.4, -0.8, 0.5)
    drawn, _ = draw_glsl(stored, np.eye(4), camera_rays(np.eye(4), toward, False)[0], False)
    drawing = Drawing(stored.settings.layout, stored.baked, stored.target)
    surfaces = drawing.surfaces(Views.filling(Sphere(MIDDLE, 1.8), axes_from(toward)[None], SIDE))
    shown = surfaces["alpha"][0] >= 0.5
    assert iou(shown, drawn[..., 3] > 0) > 0.995
    lit = surfaces["color"][0] * np.maximum(surfaces["normal"][0] @ SUN, 0)[..., None]
    assert abs(drawn[..., :3] - lit)[shown & (drawn[..., 3] > 0)].mean() < 0.003


@pytest.mark.slow
def test_eevee_draws_the_source_and_its_shadows(bakes):
    """One material for all of it, since compiling takes most of the time. Unreal's is the least like Blender's."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)  # Without the balls that were baked.
    stored, scene, pose = bakes["unreal"], bpy.context.scene, POSES["stretched and mirrored"]
    card = meshes.to_blender(stored.mesh_in_blender("mesh"), "Card")
    card.materials.append(stored.material_in_blender(material(stored.settings.layout), reach=5, occlusion=0))
    shown = add_object(scene.collection, "Card", card, pose)
    sun = bpy.data.lights.new("Sun", "SUN")
    sun.energy, sun.angle, sun.specular_factor, sun.shadow_maximum_resolution = np.pi, 0, 0, 0.02
    linked("Sun", sun, rotation_euler=Matrix(axes_from(SUN).T.tolist()).to_euler())
    scene.world = None
    Camera(scene, MIDDLE, 1.8, SIDE)
    scene.render.engine, scene.eevee.taa_render_samples = versions.EEVEE, 1
    lens = scene.camera.data
    lens.clip_end, lens.lens, lens.sensor_width = 30, 90, 36
    for perspective in (False, True):
        camera, origins, directions = camera_rays(pose, (0.4, -0.8, 0.5), perspective)
        scene.camera.matrix_world, lens.type = Matrix(camera.tolist()), "PERSP" if perspective else "ORTHO"
        hit, color, normal, _ = truth(pose, origins, directions)
        drawn = render_floats(scene)
        assert iou(hit, drawn[..., 3] > 0.5) > 0.92
        assert (
            abs(drawn[..., :3] - color * np.maximum(normal @ SUN, 0)[..., None])[hit & (drawn[..., 3] > 0.5)].mean()
            < 0.03
        )

    bpy.ops.mesh.primitive_plane_add(size=40, location=(0, 0, GROUND))
    bpy.context.view_layer.objects.active.data.materials.append(
        node_material(lambda nodes: nodes.value("BsdfDiffuse", 1.0))
    )
    # Each light must get a shadow of its own. One is red and one green, so that they can be told apart.
    second = linked("Second", sun.copy(), rotation_euler=Matrix(axes_from(SECOND_SUN).T.tolist()).to_euler())
    sun.color, second.data.color = (1, 0, 0), (0, 1, 0)
    shown.visible_camera = False
    camera, origins, _ = camera_rays(np.eye(4), (0, 0, 1), False)
    camera[:3, 3] += SHADOWS_AT
    scene.camera.matrix_world, lens.type = Matrix(camera.tolist()), "ORTHO"
    ground, drawn = (origins + SHADOWS_AT) * (1, 1, 0) + (0, 0, GROUND), render_floats(scene)
    for channel, to_sun in enumerate((SUN, SECOND_SUN)):
        assert iou(truth(pose, ground, to_sun + 0 * ground)[0], drawn[..., channel] < to_sun[2] / 2) > 0.85


@needs_glslang
@pytest.mark.parametrize(("target", "layout"), [("unity", "hemi"), ("unreal", "sphere"), ("unreal", "ring")])
def test_hlsl_files_compile(target, layout, tmp_path):
    bake = api.bake("impostor", balls(), out=tmp_path, target=target, layout=layout, **SMALL)
    compile_hlsl(bake.files["shader"].path.read_text(), tmp_path)
