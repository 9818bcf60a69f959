"""Any bake's runtime shader on its mesh, in numpy. Views and results are in Blender's axes and in metres."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...bakers.stored import Stored
from ...core.arrays import Array, normalized
from ...core.baked import blender_matrix, target_matrix
from ...core.channels import ALPHA_CUT
from ...core.groups import group_argmax
from ...core.mapped_fragments import mapped_fragments
from ...core.mesh import Mesh
from ...core.mips import MipChain
from ...core.raster import projection
from ...core.tangents import tangents
from ...core.texture import Content
from ...core.vertex_data import unpacked
from ...core.views import Views
from ...shading.backends.arrays import evaluate
from ...shading.functions import Function
from ...shading.language import Sampler
from ...shading.library.skies import SKY_REACH
from ...shading.material import Blend, Faces, Material, constants, role_of

LIGHT = normalized(np.array([-0.35, -0.6, 0.72]))
TIME = 1.7
"""In seconds. Late enough for what moves to have moved."""
MOST_LAYERS = 12
"""Of cut-out faces that a pixel looks through."""
MOST_MOVED = 200_000
"""A mesh of more triangles is drawn at rest."""


class Drawn(NamedTuple):
    """(rows, columns), and then any components."""

    coverage: Array
    color: Array
    """Linear."""
    normal: Array


class Shader:
    """`own_maps` are the user's, by role. Those that are not given are white, or flat."""

    def __init__(self, stored: Stored, material: Material, role: str, own_maps: Mapping[str, MipChain]) -> None:
        self.stored, self.material = stored, material
        self.to_target, self.to_blender = target_matrix(stored.target), blender_matrix(stored.target)
        self.unit = stored.target.conventions.units_per_metre
        self.data = unpacked(stored.baked.meshes[role], stored.baked.channels, stored.target) if role else {}
        self.inputs: dict[str, Any] = {
            **{name: control.default for name, control in material.controls.items()},
            **dict(zip(("placement_x", "placement_y", "placement_z"), np.eye(3), strict=True)),
            **{"placement_origin": np.zeros(3), "time": TIME, "shadow_pass": 0.0, "to_light": self._turned(LIGHT)},
            **constants(stored.target, stored.baked.shader),
        }
        margin = stored.imports.get(role, {}).get("bounds_margin", 0)
        self.within = {"eye": np.array([0, 0, 0, 1.0])} if margin >= SKY_REACH * self.unit else {}
        """A sky is one colour to an orthographic camera, so it is shaded as from its middle."""
        samplers = (each for each in material.parameters if isinstance(each, Sampler))
        self.samplers = {each.detail: self._sampler(role, role_of(each), own_maps) for each in samplers}

    def moved(self, mesh: Mesh, toward: Array) -> Mesh:
        """After the vertex stage, with the viewer too near for any thinning. `toward` leads to the camera."""
        vertex = self.material.vertex
        if not vertex or len(mesh.triangles) > MOST_MOVED or not self.data.keys() >= self.stored.baked.channels.keys():
            return mesh
        live = self._corners(mesh) | self._camera(toward) | {"lod_scale": 1e9}
        results = self._run(vertex, live | self.data)
        corners = results["position" if "position" in results else "result"] @ self.to_blender
        normals = normalized(results["normal"] @ self.to_blender) if "normal" in results else mesh.corner_normals()
        triangles = np.arange(mesh.triangles.size).reshape(-1, 3)
        return replace(mesh, positions=corners.reshape(-1, 3), triangles=triangles, normals=normals)

    def drawn(self, mesh: Mesh, view: Views) -> Drawn:
        """The nearest fragment of each pixel is shaded, and where that is cut away, the next."""
        corners, (_, rows, columns) = mesh.positions[mesh.triangles], view.shape
        drawn = Drawn(np.zeros(rows * columns), np.zeros((rows * columns, 3)), np.zeros((rows * columns, 3)))
        batches = list(mapped_fragments(corners, np.broadcast_to(np.eye(3, 2, -1), (len(corners), 3, 2)), view))
        triangle, pixel, depth, second, third = (
            map(np.concatenate, zip(*batches, strict=True)) if batches else np.zeros((5, 0), int)
        )
        values, left = self._corners(mesh) | self.data, np.arange(len(pixel))
        steps = _uv_steps(corners, values["uv"], view)
        for _ in range(MOST_LAYERS):
            if not len(left):
                break
            best = group_argmax(pixel[left], depth[left], rows * columns)
            front = left[best[best >= 0]]
            own, at = triangle[front], pixel[front]
            shares = np.stack([1 - second[front] - third[front], second[front], third[front]], axis=1)
            live = {name: np.einsum("ni,ni...->n...", shares, each[own]) for name, each in values.items()}
            live |= {name: normalized(live[name]) for name in ("normal", "tangent", "bitangent")}
            live |= {"uv_dx": steps[own, 0], "uv_dy": steps[own, 1], "pixel": np.stack(np.divmod(at, columns)[::-1], 1)}
            live |= self._camera(view.axes[0, 2]) | {"pixel_size": view.pixel * self.unit} | self.within
            surface = self._run(self.material.surface, live)
            drawn.coverage[at], drawn.color[at], drawn.normal[at] = self._seen(surface, live["normal"], view)
            left = np.setdiff1d(left[drawn.coverage[pixel[left]] == 0], front, assume_unique=True)
        return Drawn(*(each.reshape(rows, columns, *each.shape[1:]) for each in drawn))

    def _seen(self, surface: Mapping[str, Array], normal: Array, view: Views) -> tuple[Array, Array, Array]:
        """Coverage, colour and normal. What no light falls on faces the light."""
        material, toward = self.material, self._turned(view.axes[0, 2])
        coverage = surface["alpha"] >= ALPHA_CUT if material.blend == Blend.CUT else surface["alpha"]
        if material.faces != Faces.BOTH:
            coverage = coverage * ((normal @ toward > 0) == (material.faces == Faces.FRONT))
        if not material.is_lit:
            return coverage, surface["color"], LIGHT
        shade = 0.5 + 0.5 * surface["sunlight"]  # Without its occlusion, which the source's picture lacks.
        color = surface["color"] * shade[:, None] + surface["emission"]
        return coverage, color, normalized(surface["normal"] @ self.to_blender)

    def _run(self, stage: Function, live: Mapping[str, Any]) -> dict[str, Array]:
        """A sampler may have the name of a standard input."""
        samplers = {each.detail: self.samplers[each.detail] for each in stage.parameters if isinstance(each, Sampler)}
        return evaluate(stage, {**self.inputs, **live, **samplers})

    def _sampler(self, mesh: str, role: str, own_maps: Mapping[str, MipChain]) -> MipChain:
        """A further mesh, such as a proxy, has maps that are named after it."""
        if found := next((each for each in (f"{mesh}_{role}", role) if each in self.stored.baked.textures), None):
            return self.stored.sampler(found)
        is_normal = self.material.own_maps[role].content == Content.TANGENT_NORMAL
        return own_maps.get(role) or MipChain(np.array([[(0.5, 0.5, 1) if is_normal else (1, 1, 1)]], np.float32))

    def _corners(self, mesh: Mesh) -> dict[str, Array]:
        normals, shape = mesh.corner_normals(), mesh.triangles.shape
        colors = next(iter(mesh.colors.values()), np.ones((*shape, 4)))
        needs_tangents = mesh.has_tangents and mesh.uvs
        signed = tangents(mesh) if needs_tangents else np.broadcast_to((1.0, 0, 0, 1), (*shape, 4))
        frame = {
            "normal": normals,
            "tangent": signed[..., :3],
            "bitangent": np.cross(normals, signed[..., :3]) * signed[..., 3:],
        }
        return {name: self._turned(each) for name, each in frame.items()} | {
            "position": mesh.positions[mesh.triangles] @ self.to_target,
            "uv": next(iter(mesh.uvs.values()), np.zeros((*shape, 2))) * (1, -1) + (0, 1),
            "vertex_color": colors[..., :3],
            "vertex_alpha": colors[..., 3],
        }

    def _camera(self, toward: Array) -> dict[str, Array]:
        right = normalized(np.cross((0, 0, 1), toward))
        axes = zip(("view_x", "view_y", "view_z"), (right, np.cross(toward, right), toward), strict=True)
        view = {name: self._turned(each) for name, each in axes} | {"lens": np.array([1, 1, 0.1, 100 * self.unit])}
        return view | {"eye": np.append(self._turned(toward), 0.0), "viewer": np.zeros(3)}

    def _turned(self, directions: Array) -> Array:
        return directions @ self.to_target / self.unit


def _uv_steps(corners: Array, uv: Array, view: Views) -> Array:
    """(triangles, 2, 2): how the UV changes over a pixel to the right, and over one down."""
    (ax, ay), (bx, by) = ((corners[:, 1:] - corners[:, :1]) @ projection(view)[0][0, :2].T).transpose(1, 2, 0)
    inverse = np.array([[by, -ay], [-bx, ax]]) / np.where(ax * by == ay * bx, np.inf, ax * by - ay * bx)
    return inverse.transpose(2, 0, 1) @ (uv[:, 1:] - uv[:, :1])
