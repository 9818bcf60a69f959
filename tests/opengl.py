"""Compiles and runs GLSL ES on whatever driver is there; in CI, Mesa's software one."""

from contextlib import contextmanager

import moderngl
import numpy as np

from bakehouse.core.texture import to_rgba

VERSION = "#version 300 es\n"
SRGB8_ALPHA8 = 0x8C43


@contextmanager
def context():
    gl = moderngl.create_context(standalone=True, backend="egl", require=430)
    try:
        yield gl
    finally:
        gl.release()


def bind_texture(gl, program, name, unit, pixels, srgb=False, wrap=False, mipmaps=True):
    pixels = to_rgba(pixels)
    kind = {"uint8": "f1", "uint16": "nu2", "float16": "f2", "float32": "f4"}[pixels.dtype.name]
    texture = gl.texture(
        pixels.shape[1::-1], 4, pixels.tobytes(), dtype=kind, internal_format=SRGB8_ALPHA8 if srgb else None
    )
    if mipmaps:
        texture.build_mipmaps()
    texture.repeat_x = texture.repeat_y = wrap
    texture.use(unit)
    program[name] = unit


def vertex_array(gl, program, attributes):
    read = {name: np.float32(values) for name, values in attributes.items() if name in program}
    return gl.vertex_array(
        program, [(gl.buffer(each.tobytes()), f"{each.shape[-1]}f", name) for name, each in read.items()]
    )


def draw(gl, program, positions, width, height, **attributes):
    """RGBA and depth, with the top row first. Attributes that the program does not read are left out."""
    depth = gl.depth_texture((width, height))
    target = gl.framebuffer(gl.texture((width, height), 4, dtype="f4"), depth)
    target.use()
    target.clear()
    gl.enable(gl.DEPTH_TEST)
    vertex_array(gl, program, {"position": positions, **attributes}).render()
    color = np.frombuffer(target.read(components=4, dtype="f4"), np.float32).reshape(height, width, 4)
    return color[::-1], np.frombuffer(depth.read(), np.float32).reshape(height, width)[::-1]
