"""Symbolic floats and vectors. Arithmetic on them builds a graph, which a back end then reads.

The language is as small as shader nodes are. There is no `if`: a comparison gives 0 or 1, and `select` picks.
"""

from __future__ import annotations

import math
from typing import Any, ClassVar, Self, TypeVar


class Value:
    """A node of the graph: an operation, its arguments, and a `detail` that is known while tracing."""

    width: ClassVar[int] = 0

    def __init__(self, op: str, *args: Value, detail: Any = None) -> None:
        self.op, self.args, self.detail = op, args, detail

    def __bool__(self) -> bool:
        raise TypeError("A shader's value is not known while it is traced. Use select() in place of `if`.")


class Numeric(Value):
    """A float meets a vector component by component."""

    def __add__(self, other: Self | Scalar) -> Self:
        return _elementwise("add", self, other)

    def __sub__(self, other: Self | Scalar) -> Self:
        return _elementwise("subtract", self, other)

    def __mul__(self, other: Self | Scalar) -> Self:
        return _elementwise("multiply", self, other)

    def __truediv__(self, other: Self | Scalar) -> Self:
        return _elementwise("divide", self, other)

    def __radd__(self, other: float) -> Self:
        return _elementwise("add", other, self)

    def __rsub__(self, other: float) -> Self:
        return _elementwise("subtract", other, self)

    def __rmul__(self, other: float) -> Self:
        return _elementwise("multiply", other, self)

    def __rtruediv__(self, other: float) -> Self:
        return _elementwise("divide", other, self)

    def __neg__(self) -> Self:
        return _elementwise("negate", self)

    def __abs__(self) -> Self:
        return _elementwise("abs", self)


class Float(Numeric):
    width = 1

    def __lt__(self, other: Scalar) -> Float:
        return _of_floats("less", self, other)

    def __gt__(self, other: Scalar) -> Float:
        return _of_floats("less", other, self)


class Vec2(Numeric):
    width = 2

    @property
    def x(self) -> Float:
        return Float("component", self, detail=0)

    @property
    def y(self) -> Float:
        return Float("component", self, detail=1)


class Vec3(Numeric):
    width = 3
    x, y = Vec2.x, Vec2.y

    @property
    def z(self) -> Float:
        return Float("component", self, detail=2)


class Vec4(Numeric):
    width = 4
    x, y, z = Vec2.x, Vec2.y, Vec3.z

    @property
    def w(self) -> Float:
        return Float("component", self, detail=3)

    @property
    def xyz(self) -> Vec3:
        return Vec3("xyz", self)


class Sampler(Value):
    """A texture. (0, 0) is its top left corner, and sRGB comes out linear. Filtered reads wrap if it does."""

    @property
    def size(self) -> Vec2:
        return Vec2("size", self)

    def texel(self, at: Vec2) -> Vec4:
        """The texel at a whole column and row, which stop at the edges."""
        return Vec4("texel", self, at)

    def sample(self, uv: Vec2, level: Scalar = 0.0) -> Vec4:
        """A trilinear read at an explicit mip level. Nodes cannot choose a level, and read level 0."""
        return Vec4("sample", self, uv, as_value(level))

    def sample_grad(self, uv: Vec2, uv_dx: Vec2, uv_dy: Vec2) -> Vec4:
        """A read whose mip follows the given change of UV over a pixel. Nodes read level 0."""
        return Vec4("sample_grad", self, uv, uv_dx, uv_dy)


Scalar = Float | float
Number = TypeVar("Number", bound=Numeric)
Vector = TypeVar("Vector", Vec2, Vec3)


def constant(number: float) -> Float:
    return Float("constant", detail=float(number))


def as_value(value: Any) -> Any:
    return value if isinstance(value, Value) else constant(value)


def _elementwise(op: str, *operands: Numeric | float) -> Any:
    args = [as_value(operand) for operand in operands]
    kinds = {type(arg) for arg in args} - {Float}
    if len(kinds) > 1:
        raise TypeError(f"Cannot {op} {' and '.join(type(arg).__name__ for arg in args)}.")
    return (kinds.pop() if kinds else Float)(op, *args)


def _of_floats(op: str, *operands: Scalar) -> Float:
    result = _elementwise(op, *operands)
    if not isinstance(result, Float):
        raise TypeError(f"{op} takes floats, not a {type(result).__name__}.")
    return result


def vec2(x: Scalar, y: Scalar) -> Vec2:
    return Vec2("vector", *map(as_value, (x, y)))


def vec3(x: Scalar, y: Scalar, z: Scalar) -> Vec3:
    return Vec3("vector", *map(as_value, (x, y, z)))


def vec4(x: Scalar, y: Scalar, z: Scalar, w: Scalar) -> Vec4:
    return Vec4("vector", *map(as_value, (x, y, z, w)))


def floor(value: Number) -> Number:
    return _elementwise("floor", value)


def fract(value: Number) -> Number:
    return value - floor(value)


def modulo(value: Number, period: Number | Scalar) -> Number:
    """Of whole numbers below 2 ** 22. Exact on every GPU, although division is not."""
    return value - floor((value + 0.5) / period) * period


def minimum(value: Number, other: Number | Scalar) -> Number:
    return _elementwise("min", value, other)


def maximum(value: Number, other: Number | Scalar) -> Number:
    return _elementwise("max", value, other)


def clamp(value: Number, least: Number | Scalar, most: Number | Scalar) -> Number:
    return minimum(maximum(value, least), most)


def saturate(value: Number) -> Number:
    return clamp(value, 0.0, 1.0)


def smoothstep(start: Scalar, end: Scalar, value: Float) -> Float:
    share = saturate((value - start) / (end - start))
    return share * share * (3 - 2 * share)


def mix(first: Number, second: Number, share: Scalar) -> Number:
    return _elementwise("mix", first, second, share)


def select(condition: Float, if_true: Number | float, if_false: Number | float) -> Number:
    """Pick by a 0 or a 1. Both sides are computed, so both must be finite."""
    return _elementwise("select", condition, if_true, if_false)


def sqrt(value: Float) -> Float:
    return _of_floats("sqrt", value)


def exp2(value: Float) -> Float:
    return _of_floats("exp2", value)


def log2(value: Float) -> Float:
    return _of_floats("log2", value)


def exp(value: Float) -> Float:
    return exp2(value * math.log2(math.e))


def power(base: Float, exponent: Scalar) -> Float:
    """A base below 0 counts as 0."""
    return exp2(log2(maximum(base, 1e-20)) * exponent)


def sin(angle: Float) -> Float:
    return _of_floats("sin", angle)


def cos(angle: Float) -> Float:
    return _of_floats("cos", angle)


def atan2(y: Float, x: Float) -> Float:
    return _of_floats("atan2", y, x)


def dot(first: Number, second: Number) -> Float:
    return Float("dot", first, second)


def length(vector: Vec2 | Vec3) -> Float:
    return sqrt(dot(vector, vector))


def normalize(vector: Vector) -> Vector:
    """Zero stays zero, on every GPU."""
    return vector / maximum(length(vector), 1e-12)


def cross(first: Vec3, second: Vec3) -> Vec3:
    return Vec3("cross", first, second)


def reflect(direction: Vec3, normal: Vec3) -> Vec3:
    return direction - normal * (2 * dot(direction, normal))
