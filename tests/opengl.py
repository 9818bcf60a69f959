"""Compiles and runs GLSL ES on whatever driver is there; in CI, Mesa's software one."""

from contextlib import contextmanager

import moderngl
import numpy as np

VERSION = "#version 300 es\n"
SRGB8_ALPHA8 = 0x8C43


@contextmanager
def context():
    gl = moderngl.create_context(standalone=True, backend="egl", require=430)
    try:
        yield gl
    finally:
        gl.release()


def bind_texture(gl, program, name, unit, pixels, srgb=False):
    pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 4 - pixels.shape[2])), constant_values=255)
    texture = gl.texture(pixels.shape[1::-1], 4, pixels.tobytes(), internal_format=SRGB8_ALPHA8 if srgb else None)
    texture.build_mipmaps()
    texture.repeat_x = texture.repeat_y = False
    texture.use(unit)
    program[name] = unit


def draw(gl, program, positions, width, height):
    """RGBA and depth, with the top row first."""
    depth = gl.depth_texture((width, height))
    target = gl.framebuffer(gl.texture((width, height), 4, dtype="f4"), depth)
    target.use()
    target.clear()
    gl.enable(gl.DEPTH_TEST)
    gl.vertex_array(program, [(gl.buffer(np.float32(positions).tobytes()), "3f", "position")]).render()
    color = np.frombuffer(target.read(components=4, dtype="f4"), np.float32).reshape(height, width, 4)
    return color[::-1], np.frombuffer(depth.read(), np.float32).reshape(height, width)[::-1]
