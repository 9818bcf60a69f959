"""The three back ends are held to each other, and numpy's to plain arithmetic."""

from typing import NamedTuple

import bpy
import numpy as np
import opengl
import pytest
from build import image, linked, node_material
from camera import Camera, render_floats
from hlsl import compile_hlsl, needs_glslang

from bakehouse.core.mips import MipChain
from bakehouse.core.texture import Sampling, Texture, from_srgb
from bakehouse.scene import meshes, versions
from bakehouse.shading import language as sl
from bakehouse.shading.backends import arrays, text
from bakehouse.shading.backends.nodes import Groups
from bakehouse.shading.functions import RUNS, repeat, repeat_until_done, shader, with_callees
from bakehouse.shading.hashing import PRIME, cell_hash
from bakehouse.shading.images import texture_image
from bakehouse.shading.language import Float, Sampler, Vec2, Vec3, Vec4

COUNT = 32
RANDOM = np.random.default_rng(0)
A, B = np.float32(RANDOM.uniform(-2, 2, (2, COUNT, 3)))
PIXELS = RANDOM.integers(0, 256, (4, 8, 4), np.uint8)
TEXELS = PIXELS / 255
INPUTS = {
    "a": A,
    "b": B,
    "data": MipChain(PIXELS),
    "color": MipChain(PIXELS, srgb=True),
    "tiling": MipChain(PIXELS, wrap=True),
}


@shader
def arithmetic(a: Vec3, b: Vec3) -> Vec3:
    return -(a - (b - 1.5)) * b.x / (abs(b) + 1) - (2 - a) + 3 / (abs(a) + 1) - -0.5 * (1 + a) * -a.y


@shader
def ranges(a: Vec3, b: Vec3) -> Vec3:
    return sl.floor(a) + sl.clamp(b, -0.5, a.x * a.x) + sl.mix(a, b, b.z) + sl.minimum(a, b)


@shader
def branches(a: Vec3, b: Vec3) -> Vec3:
    return sl.select(a.x < b.x, a, 0.25) + sl.select(a.y > 0.5, b.x, b.y) + (a.z < b.z)


@shader
def curves(a: Vec3, b: Vec3) -> Vec3:
    return sl.vec3(
        sl.sqrt(abs(a.x)) + sl.exp2(a.y), sl.log2(abs(a.z) + 0.1) + sl.sin(b.x), sl.cos(b.y) + sl.atan2(a.x, b.z)
    )


@shader
def geometry(a: Vec3, b: Vec3) -> Vec3:
    return sl.cross(a, b) + sl.normalize(a) * sl.dot(a, b) + sl.normalize(a * 0)


@shader
def other_widths(a: Vec3, b: Vec3) -> Vec3:
    flat, wide = sl.vec2(a.x, a.y) + 1, sl.maximum(sl.vec4(b.x, b.y, b.z, a.z) * 2, a.x)
    return sl.vec3(sl.length(flat), sl.dot(wide, sl.vec4(1, 2, 3, 4)), wide.w) + wide.xyz


class Spring(NamedTuple):
    place: Vec2
    state: Vec4
    steps: Float


@shader
def spring_step(spring: Spring, pull: Float) -> Spring:
    """Each field reads another's old value."""
    return Spring(spring.place + spring.state.w * 0.1, spring.state - spring.place.x * pull, spring.steps + 1)


@shader
def loops(a: Vec3, b: Vec3) -> Vec3:
    start = spring_step(Spring(sl.vec2(a.x, a.y), sl.vec4(0, 0, a.z, b.x), sl.constant(0)), pull=b.y)
    end = repeat(4, spring_step, start, b.y)
    return sl.vec3(end.place.y, end.state.z, end.steps)


def loops_by_hand():
    (x, y, z), w = A.T, B[:, 0]
    for _ in range(5):
        x, y, z, w = x + w * 0.1, y + w * 0.1, z - x * B[:, 1], w - x * B[:, 1]
    return np.stack([y, z, np.full(COUNT, 5)], axis=1)


class Climb(NamedTuple):
    place: Vec2
    steps: Float
    done: Float


@shader
def climb_step(climb: Climb, stride: Float, summit: Float) -> Climb:
    return Climb(climb.place + stride, climb.steps + 1, climb.place.x + stride > summit)


@shader
def early_exits(a: Vec3, b: Vec3) -> Vec3:
    end = repeat_until_done(5, climb_step, Climb(sl.vec2(a.x, 0), sl.constant(0), a.y > 1), abs(b.x), sl.constant(2))
    return sl.vec3(end.place.y, end.steps, end.done)


def early_exits_by_hand():
    """Some are done before they start, some on the way, and some never."""
    needed = (np.floor((2 - A[:, 0]) / abs(B[:, 0])) + 1) * (A[:, 1] <= 1)
    assert {0, 1, 3} < set(needed) and needed.max() > 5
    return np.stack([abs(B[:, 0]) * needed.clip(0, 5), needed.clip(0, 5), needed <= 5], axis=1)


@shader
def texels(a: Vec3, data: Sampler, color: Sampler) -> Vec3:
    at = sl.floor(sl.vec2(a.x, a.y) * 3 + 3)
    return data.texel(at).xyz + color.texel(at).xyz * color.texel(at).w + data.size.x / data.size.y


def texels_by_hand():
    column, row = np.floor(A[:, :2] * 3 + 3).astype(int).T
    texel = TEXELS[row.clip(0, 3), column.clip(0, 7)]
    return texel[:, :3] + from_srgb(texel[:, :3]) * texel[:, 3:] + 2


@shader
def filtered(a: Vec3, data: Sampler) -> Vec3:
    read = data.sample(sl.vec2(a.x, a.y) * 0.3 + 0.5)
    return read.xyz + read.w


@shader
def mips(a: Vec3, data: Sampler) -> Vec3:
    return data.sample(sl.vec2(a.x, a.y) * 0.3 + 0.5, abs(a.z) / 2).xyz


@shader
def gradients(a: Vec3, data: Sampler) -> Vec3:
    step = sl.exp2(abs(a.z) / 2) / 8
    return data.sample_grad(sl.vec2(a.x, a.y) * 0.3 + 0.5, sl.vec2(step, 0), sl.vec2(0, 0.01)).xyz


@shader
def wrapped(a: Vec3, tiling: Sampler) -> Vec3:
    return tiling.sample(sl.vec2(a.x, a.y)).xyz


def wrapped_by_hand():
    x, y = (A[:, :2] * (8, 4) - 0.5).T
    across, down = (
        np.maximum(1 - abs((at[:, None] - np.arange(size) + 1) % size - 1), 0) for at, size in ((x, 8), (y, 4))
    )
    return np.einsum("nx,ny,yxc->nc", across, down, TEXELS)[:, :3]


@shader
def hashes(a: Vec3, b: Vec3) -> Vec3:
    cell = sl.floor(sl.vec2(a.x, a.y) * 100_000)
    return sl.vec3(cell_hash(cell, sl.constant(3)), sl.modulo(cell.x, 7), sl.smoothstep(-1, 1, sl.fract(b.x)))


def hashes_by_hand():
    """In whole numbers, which shows that the floats lose nothing."""
    x, y = np.floor(A[:, :2] * np.float32(100_000)).astype(np.int64).T
    state = 3
    for each in (x, y, x // PRIME + 7 * (y // PRIME), x + y):
        state = (state + each % PRIME) % PRIME
        state = (state * state % PRIME * state + 613) % PRIME
    share = (B[:, 0] % 1 + 1) / 2
    return np.stack([(state + 0.5) / PRIME, x % 7, share**2 * (3 - 2 * share)], axis=1)


def bilinear_by_hand(texture):
    height, width = texture.shape[:2]
    x, y = ((A[:, :2] * 0.3 + 0.5) * (width, height) - 0.5).T
    across, down = (
        np.maximum(1 - abs(at.clip(0, size - 1)[:, None] - np.arange(size)), 0)
        for at, size in ((x, width), (y, height))
    )
    return np.einsum("nx,ny,yxc->nc", across, down, texture)


def mips_by_hand():
    fine, coarse = bilinear_by_hand(TEXELS), bilinear_by_hand(TEXELS.reshape(2, 2, 4, 2, 4).mean(axis=(1, 3)))
    return (fine + (coarse - fine) * abs(A[:, 2:]) / 2)[:, :3]


ax, ay, az, bx, by, bz = (column[:, None] for column in (*A.T, *B.T))
WIDE = np.maximum(np.hstack([B, az]) * 2, ax)
EXPECTED = {
    arithmetic: -(A - (B - 1.5)) * bx / (abs(B) + 1) - (2 - A) + 3 / (abs(A) + 1) - 0.5 * (1 + A) * ay,
    ranges: np.floor(A) + np.clip(B, -0.5, ax * ax) + A + (B - A) * bz + np.minimum(A, B),
    branches: np.where(ax < bx, A, 0.25) + np.where(ay > 0.5, bx, by) + (az < bz),
    curves: np.hstack([abs(ax) ** 0.5 + 2**ay, np.log2(abs(az) + 0.1) + np.sin(bx), np.cos(by) + np.arctan2(ax, bz)]),
    geometry: np.cross(A, B) + A / np.linalg.norm(A, axis=1, keepdims=True) * (A * B).sum(axis=1, keepdims=True),
    other_widths: np.hstack([np.hypot(ax + 1, ay + 1), WIDE @ [[1], [2], [3], [4]], WIDE[:, 3:]]) + WIDE[:, :3],
    loops: loops_by_hand(),
    early_exits: early_exits_by_hand(),
    texels: texels_by_hand(),
    filtered: bilinear_by_hand(TEXELS)[:, :3] + bilinear_by_hand(TEXELS)[:, 3:],
    mips: mips_by_hand(),
    gradients: mips_by_hand(),
    wrapped: wrapped_by_hand(),
    hashes: hashes_by_hand(),
}
NOT_IN_NODES = (mips, gradients)
"""Nodes cannot choose a mip level. They read level 0, which `filtered` covers."""
each_function = pytest.mark.parametrize("function", EXPECTED, ids=lambda function: function.name)


def tolerance(function):
    """GPUs filter, and decode sRGB, in fixed point."""
    return 0.03 if function in (texels, filtered, mips, gradients, wrapped) else 2e-4


def test_every_operation_has_a_case():
    used = {step.op for function in with_callees(*EXPECTED) for step in function.steps}
    assert used >= {*arrays.ELEMENTWISE, *arrays.OTHERS, *RUNS}


@each_function
def test_numpy(function):
    np.testing.assert_allclose(arrays.evaluate(function, INPUTS)["result"], EXPECTED[function], atol=2e-5)


@each_function
def test_glsl(function):
    names = [parameter.detail for parameter in function.parameters]
    arguments = [f"{name}[int(gl_FragCoord.x)]" if name in "ab" else name for name in names]
    with opengl.context() as gl:
        program = gl.program(
            opengl.VERSION + "in vec3 position; void main() { gl_Position = vec4(position, 1.0); }",
            f"""{opengl.VERSION} precision highp float; precision highp sampler2D;
            uniform vec3 a[{COUNT}], b[{COUNT}]; uniform sampler2D data, color, tiling; out vec4 result;
            {text.functions_text(text.GLSL, function)}
            void main() {{ result = vec4({function.name}({", ".join(arguments)}), 1.0); }}""",
        )
        for unit, name in enumerate(names):
            if name in "ab":
                program[name].write(INPUTS[name].tobytes())
            else:
                opengl.bind_texture(gl, program, name, unit, PIXELS, srgb=name == "color", wrap=name == "tiling")
        pixels, _ = opengl.draw(gl, program, [(-1, -1, 0), (3, -1, 0), (-1, 3, 0)], COUNT, 1)
    np.testing.assert_allclose(pixels[0, :, :3], arrays.evaluate(function, INPUTS)["result"], atol=tolerance(function))


def test_eevee():
    """One render: a row for each function, a face for each case. EEVEE's film is half floats, so it shows the error."""
    functions = [function for function in EXPECTED if function not in NOT_IN_NODES]
    images = {"data": image(TEXELS[::-1], is_data=True), "color": image(TEXELS[::-1])}
    images["tiling"] = texture_image("Tiling", Texture(PIXELS, sampling=Sampling(wrap=True)))
    groups = Groups()
    for row, function in enumerate(functions):

        def error(nodes, function=function):
            read = {name: nodes.add("Attribute", attribute_name=name).outputs["Vector"] for name in ("a", "b", "numpy")}
            (result,) = groups.call(nodes, function, read | images)["result"]
            distance = nodes.vector("DISTANCE", result, read["numpy"])
            return nodes.value(
                "Emission", nodes.value("CombineXYZ", nodes.math("DIVIDE", distance, tolerance(function)), 1.0)
            )

        mesh = bpy.data.meshes.new(function.name)
        corners = [(case + x, 0, y - row - 1) for case in range(COUNT) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
        mesh.from_pydata(corners, [], np.arange(4 * COUNT).reshape(-1, 4).tolist())
        for name, values in {"a": A, "b": B, "numpy": arrays.evaluate(function, INPUTS)["result"]}.items():
            meshes.write(mesh.attributes.new(name, "FLOAT_VECTOR", "FACE").data, "vector", values)
        mesh.materials.append(node_material(error))
        linked(function.name, mesh)
    scene = bpy.context.scene
    Camera(scene, (COUNT / 2, 0, -COUNT / 2), COUNT / 2, COUNT * 5).aim((0, -1, 0))
    scene.render.engine, scene.eevee.taa_render_samples = versions.EEVEE, 1
    for function, row in zip(functions, render_floats(scene)[2::5, 2::5], strict=False):
        np.testing.assert_allclose(row[:, 1], 1, atol=0.01, err_msg=f"{function.name} did not render")
        assert row[:, 0].max() < 1, function.name


@needs_glslang
def test_hlsl_compiles(tmp_path):
    source = text.hlsl_reads(bottom_up=True) + text.functions_text(text.HLSL, *EXPECTED)
    compile_hlsl(source, tmp_path)


def test_the_hash_is_even_and_does_not_follow_its_neighbours():
    cells = np.stack(np.mgrid[-150:150, -150:150], axis=-1)
    values = [arrays.evaluate(cell_hash, {"cell": cells, "seed": seed})["result"] for seed in (0, 1)]
    assert abs(np.histogram(values[0], 8, (0, 1))[0] / values[0].size - 1 / 8).max() < 0.005
    shifted = (np.roll(values[0], (x, y), (0, 1)) for x in range(4) for y in range(-3, 4) if x or y)
    assert max(abs(np.corrcoef(values[0].ravel(), other.ravel())[0, 1]) for other in (values[1], *shifted)) < 0.03


def test_names_and_docstrings_are_kept():
    written = text.functions_text(text.GLSL, loops)
    assert "// Each field reads another's old value.\nvoid spring_step(vec2 spring_place," in written
    assert "for (int" in written
    material = node_material(lambda nodes: Groups().call(nodes, loops, {"a": (1, 2, 3), "b": (1, 2, 3)})["result"][0])
    group = bpy.data.node_groups["Spring Step"]
    assert material.users == 0 and group.description == "Each field reads another's old value."
    assert "Spring State W" in [item.name for item in group.interface.items_tree]
    assert len({tuple(node.location) for node in group.nodes}) == len(group.nodes)
    assert all(link.from_node.location.x < link.to_node.location.x for link in group.links)


def test_mistakes_are_caught_while_tracing():
    flat, deep = sl.vec2(0, 0), sl.vec3(0, 0, 0)
    with pytest.raises(TypeError, match="Cannot add Vec2 and Vec3"):
        flat + deep
    with pytest.raises(TypeError, match="select"):
        bool(flat.x < 1)
    with pytest.raises(TypeError, match="geometry's a must be a Vec3"):
        geometry(flat, deep)
    with pytest.raises(TypeError, match="must return the type of its first parameter"):
        repeat(2, shader(_widens), flat)
    with pytest.raises(TypeError, match="must be `done`"):
        repeat_until_done(2, spring_step, Spring(flat, sl.vec4(0, 0, 0, 0), flat.x), flat.x)


def _widens(flat: Vec2) -> Vec3:
    return sl.vec3(flat.x, flat.y, 0)
