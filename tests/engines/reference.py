"""A bake drawn with no engine: its shader in numpy, on triangles that numpy rasterises, lit by one sun and a sky."""

from itertools import pairwise

import numpy as np

from bakehouse.bakers import baker_of
from bakehouse.core.arrays import normalized
from bakehouse.core.deforming import deformed
from bakehouse.core.glb import Glb
from bakehouse.core.images import decode_image
from bakehouse.core.mips import MipChain
from bakehouse.core.raster import runs, spans
from bakehouse.core.tangents import tangents
from bakehouse.core.texture import Content, to_srgb
from bakehouse.core.vertex_data import unpacked
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.backends.arrays import evaluate
from bakehouse.shading.language import Sampler
from bakehouse.shading.material import SUN_OCCLUSION, Blend, Faces, constants, role_of
from bakehouse.shading.shadows import shadow_tint

SIDE = 160
SKY, SUN = 0.3, 0.7
BACKDROP = (255, 0, 255)
PLANE = np.float32([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (-1, 0, -1), (1, 0, 1), (1, 0, -1)]).reshape(2, 3, 3)


class Drawing:
    def __init__(self, bake, shot, shader=""):
        """`shader` is the role of a second pass."""
        self.shot, self.stored = shot, read_files(bake)
        baked = self.stored.baked
        first = baker_of(bake.job.kind).load().material(bake.job.settings, baked)
        self.shader = shader or (f"{shot.level}_shader" if shot.level in first.others else "shader")
        self.material = first.by_file[self.shader]
        self.passes = [self, *(Drawing(bake, shot, each) for each in self.material.second_passes)]
        self.values = {name: each.default for name, each in self.material.controls.items()}
        self.values |= constants(self.stored.target, baked.shader) | {"time": shot.time, "shadow_pass": 0.0}
        self.values |= {f"placement_{name}": shot.placement[:3, at] for at, name in enumerate((*"xyz", "origin"))}
        self.values |= {"viewer": shot.camera[:3, 3], "to_light": normalized(self._in_mesh(shot.sun))}
        to_mesh = np.linalg.inv(shot.placement) @ shot.camera
        self.values["eye"] = to_mesh[:, 2] if shot.is_shadow else to_mesh[:, 3]
        self.values |= {f"view_{name}": to_mesh[:3, at] for at, name in enumerate("xyz")}
        self.values["lens"] = np.array([1 / shot.zoom, 1 / shot.zoom, shot.near, shot.far])
        self.maps = {role: _plain(each.content) for role, each in self.material.own_maps.items()}
        self.maps |= {role: _sampler(each) for role, each in baked.textures.items()}
        self.maps |= {role: self.maps[own.stand_in] for role, own in self.material.own_maps.items() if own.stand_in}
        self.maps |= {
            own: self.maps[f"{shot.level}_{own}"]
            for own in self.material.own_maps
            if f"{shot.level}_{own}" in self.maps
        }

    def picture(self, lighting, blends_in_srgb=False, loses_tangents=False):
        """sRGB bytes. A shadow is black on the backdrop."""
        depths = np.full(SIDE * SIDE, -np.inf if self.shot.is_shadow else -(self.shot.cut or self.shot.far))
        colors = np.tile(np.divide(BACKDROP, 255), (SIDE * SIDE, 1))
        for each in self.passes:
            if each.material.casts_shadows or not self.shot.is_shadow:
                each.draw(colors, depths, lighting, _encoded if blends_in_srgb else np.copy, loses_tangents)
        return np.uint8((colors if blends_in_srgb else _encoded(colors)) * 255 + 0.5).reshape(SIDE, SIDE, 3)

    def _deforms(self):
        return any(mesh.skin for role, mesh in self.stored.baked.meshes.items() if role == "mesh")

    def draw(self, colors, depths, lighting, encoded, loses_tangents):
        for corners, values, lent in self.parts():
            inputs, maps = self.given(values, lent)
            lost = {"tangent": (0, 0, 0)} if loses_tangents and self._deforms() else {}
            moved = _run(self.material.vertex, inputs | corners | lost, maps) if self.material.vertex else {}
            pixels, varying = self._fragments(
                corners | {"position": moved["result"]} if "result" in moved else corners | moved
            )
            surface = _run(self.material.surface, inputs | varying, maps)
            depth = self._in_view(surface.get("point", varying["position"]))[:, 2]
            lit = encoded(self._lit(surface, lighting) if self.material.is_lit else surface["color"])
            if self.material.blend != Blend.CUT:
                self._blend(colors, pixels, lit, surface["alpha"][:, None], np.flatnonzero(depth >= depths[pixels]))
                continue
            drawn = np.flatnonzero(surface["alpha"] >= 0.5)
            np.maximum.at(depths, pixels[drawn], depth[drawn])
            wins = drawn[depth[drawn] == depths[pixels[drawn]]]
            colors[pixels[wins]] = 0 if self.shot.is_shadow else lit[wins]

    def _blend(self, colors, pixels, lit, alpha, left):
        """In the triangles' order."""
        while len(left):
            at, first = np.unique(pixels[left], return_index=True)
            now, left = left[first], np.delete(left, first)
            over = colors[at] + (lit[now] - colors[at]) * alpha[now]
            colors[at] = over if self.material.blend == Blend.ALPHA else colors[at] * lit[now]

    def given(self, values, maps):
        """All the values and the maps for one of `parts`."""
        own = {role: _sampler(each) for role, each in self.shot.textures.items()}
        return self.values | values | self.shot.controls, self.maps | maps | own

    def parts(self):
        """For each material: the corners' attributes, and the controls and maps that it brings."""
        if self.shot.level not in self.stored.baked.meshes:
            frame = {"normal": (0, 1, 0), "tangent": (1, 0, 0), "sign": (1,), "vertex_color": (1, 1, 1)}
            frame["vertex_alpha"] = 1
            corners = {name: np.broadcast_to(np.float32(each), (2, 3, *np.shape(each))) for name, each in frame.items()}
            yield corners | {"position": PLANE, "uv": PLANE[..., ::2] / 2 + 0.5}, {}, {}
            return
        mesh = self.stored.baked.meshes[self.shot.level]
        mesh = deformed(mesh, self._pose(mesh.skin)) if mesh.skin else mesh
        uv, white = next(iter(mesh.uvs.values()), np.zeros((len(mesh.triangles), 3, 2))), np.ones_like(mesh.normals)
        colors = next(iter(mesh.colors.values()), np.ones((*white.shape[:2], 4)))
        if self.stored.target == "godot":  # Its importer cuts them to 8 bits.
            colors = np.floor(colors * 255) / 255
        frame = tangents(mesh) if mesh.has_tangents else np.dstack([white, white[..., :1]])
        corners = {
            "position": mesh.positions[mesh.triangles],
            "normal": mesh.normals,
            "tangent": frame[..., :3],
            "sign": frame[..., 3:],
            "uv": uv * (1, -1) + (0, 1),
            "bitangent": np.cross(mesh.normals, frame[..., :3]) * frame[..., 3:],
            "vertex_color": colors[..., :3],
            "vertex_alpha": colors[..., 3],
            **unpacked(mesh, self.stored.baked.channels, self.stored.target),
        }
        file = Glb.read(self.stored.paths[self.shot.level])
        for slot, primitive in enumerate(file.primitives):
            part = {name: each[mesh.slots == slot] for name, each in corners.items()}
            source = file.document["materials"][primitive["material"]] if "material" in primitive else {}
            if f"{self.shot.level}_color" in self.maps or not (self.material.wears_source and "extras" in source):
                yield part, {}, {}
                continue
            read = source.get("pbrMetallicRoughness", {}).get("baseColorTexture")
            maps = {"color": _embedded(file, read, "alphaMode" in source)} if read else {}
            yield part | {"uv": _transformed(part["uv"], read or {})}, source["extras"]["controls"], maps

    def _pose(self, skin):
        """What each bone does to its vertices, when all are turned about their own X axes."""
        cosine, sine = np.cos(self.shot.turns_bones), np.sin(self.shot.turns_bones)
        turn = [(1, 0, 0, 0), (0, cosine, -sine, 0), (0, sine, cosine, 0), (0, 0, 0, 1)]
        pose = skin.rests @ turn @ np.linalg.inv(skin.rests)
        for bone in np.flatnonzero(skin.parents >= 0):
            pose[bone] = pose[skin.parents[bone]] @ pose[bone]
        return pose

    def _fragments(self, corners):
        """Each covered pixel of each triangle, and the surface stage's inputs there."""
        corners = corners if self.shot.stands_at is None else self._clipped(corners)
        seen = self._in_view(corners["position"])
        w = np.ones(seen.shape[:2]) if self.shot.is_shadow else -seen[..., 2]
        x, y = ((seen[..., at] * sign * self.shot.zoom / w + 1) * SIDE / 2 - 0.5 for at, sign in ((0, 1), (1, -1)))
        turns = (x[:, 1] - x[:, 0]) * (y[:, 2] - y[:, 0]) - (x[:, 2] - x[:, 0]) * (y[:, 1] - y[:, 0])
        fronts = (turns < 0) == (np.linalg.det(self.shot.placement) > 0)
        shown = np.flatnonzero((self.material.faces == Faces.BOTH) | (fronts == (self.material.faces == Faces.FRONT)))
        found = spans(x[shown].T, y[shown].T, SIDE, SIDE)
        which, column = runs(found.start, found.length)
        order = np.argsort(found.triangle[which], kind="stable")
        triangle, row, column = shown[found.triangle[which][order]], found.row[which][order], column[order]
        x, y, w = x[triangle], y[triangle], w[triangle]

        def areas(column, row):
            dx, dy = x - column[:, None], y - row[:, None]
            return dx[:, [1, 2, 0]] * dy[:, [2, 0, 1]] - dx[:, [2, 0, 1]] * dy[:, [1, 2, 0]]

        def at(name, column=column, row=row):
            shares = areas(column, row) / w
            return np.einsum("nc,nc...->n...", shares / shares.sum(axis=1, keepdims=True), corners[name][triangle])

        def change(name):
            """Within a quad of pixels, as a GPU takes it."""
            return at(name, column | 1) - at(name, column & ~1), at(name, column, row | 1) - at(name, column, row & ~1)

        varying = {name: at(name) for name in corners}
        return row * SIDE + column, varying | {
            "normal": normalized(varying["normal"]) * np.where(fronts[triangle], 1, -1)[:, None],
            "tangent": normalized(varying["tangent"]),
            "bitangent": normalized(np.cross(varying["normal"], varying["tangent"])) * np.sign(varying["sign"]),
            **dict(zip(("uv_dx", "uv_dy"), change("uv"), strict=True)),
            "pixel": np.stack([column, row if self.shot.rows_from_top else SIDE - 1 - row], axis=1) + 0.5,
            "pixel_size": np.linalg.norm(change("position"), axis=2).max(axis=0),
        }

    def _clipped(self, corners):
        """The parts of the triangles that are beyond the near plane."""
        beyond = -self._in_view(corners["position"])[..., 2] - self.shot.near
        whole = np.flatnonzero(beyond.min(axis=1) >= 0)
        owners, shares = [*whole], [np.eye(3)] * len(whole)
        for each in np.flatnonzero((beyond.min(axis=1) < 0) & (beyond.max(axis=1) > 0)):
            depth, outline = beyond[each], []
            for one, other in ((0, 1), (1, 2), (2, 0)):
                outline += [np.eye(3)[one]] * int(depth[one] >= 0)
                if (depth[one] >= 0) != (depth[other] >= 0):
                    outline.append(
                        (np.eye(3)[one] * depth[other] - np.eye(3)[other] * depth[one]) / (depth[other] - depth[one])
                    )
            shares += [[outline[0], *pair] for pair in pairwise(outline[1:])]
            owners += [each] * (len(outline) - 2)
        return {name: np.einsum("nkc,nc...->nk...", shares, each[owners]) for name, each in corners.items()}

    def _lit(self, surface, lighting):
        """Diffuse light only. `lighting` is "three", or else an engine that cannot shade one light alone."""
        normal = normalized(surface["normal"] @ np.linalg.inv(self.shot.placement[:3, :3]))
        facing, occlusion, through = normal @ self.shot.sun, surface["occlusion"], surface["translucency"]
        shade = 1 + (occlusion - 1) * SUN_OCCLUSION
        if lighting == "three":
            sun = np.maximum(facing, 0) * (1 - through) + np.maximum(-facing, 0) * through
            light = SKY * occlusion + SUN * sun * shade * surface["sunlight"]
        else:
            tint = evaluate(shadow_tint, surface | {"to_light": self.values["to_light"]})["result"]
            sun = np.maximum(facing, 0) * (self._burley(surface, normal) if lighting == "godot" else 1)
            light = (SKY * occlusion + SUN * sun * shade) * tint
        return surface["color"] * (light * (1 - surface["metallic"]))[:, None] + surface["emission"]

    def _burley(self, surface, normal):
        """Godot's diffuse, over Lambert's."""
        to_eye = normalized(-self._in_view(surface["point"]) @ self.shot.camera[:3, :3].T)
        grazing = 2 * (normalized(to_eye + self.shot.sun) @ self.shot.sun) ** 2 * surface["roughness"] - 0.5
        cosines = np.clip([(normal * to_eye).sum(axis=1), normal @ self.shot.sun], 0, 1)
        return np.prod(1 + grazing * (1 - cosines) ** 5, axis=0)

    def _in_mesh(self, direction):
        return np.linalg.solve(self.shot.placement[:3, :3], direction)

    def _in_view(self, points):
        matrix = np.linalg.inv(self.shot.camera) @ self.shot.placement
        return points @ matrix[:3, :3].T + matrix[:3, 3]


class _Unmipped(MipChain):
    def sample(self, u, v, level):
        return super().sample(u, v, np.zeros_like(level))


def _encoded(linear):
    return to_srgb(np.clip(linear, 0, 1))


def _run(stage, values, maps):
    samplers = {each.detail: maps[role_of(each)] for each in stage.parameters if isinstance(each, Sampler)}
    return evaluate(stage, values | samplers)


def _sampler(texture):
    kind = MipChain if texture.sampling.mipmaps else _Unmipped
    return kind(texture.pixels, texture.content == Content.COLOR, texture.sampling.wrap)


def _plain(content):
    return MipChain(np.uint8([[(128, 128, 255) if content == Content.TANGENT_NORMAL else (255, 255, 255)]]))


def _embedded(file, read, cuts_out):
    picture = file.document["images"][file.document["textures"][read["index"]]["source"]]
    return MipChain(decode_image(file.view(picture["bufferView"]))[..., : 4 if cuts_out else 3], srgb=True, wrap=True)


def _transformed(uv, read):
    """KHR_texture_transform: scale, turn, and shift."""
    given = read.get("extensions", {}).get("KHR_texture_transform", {})
    turned = (uv * given.get("scale", 1)) @ (1, 1j) * np.exp(-1j * given.get("rotation", 0))
    return np.stack([turned.real, turned.imag], axis=-1) + given.get("offset", 0)
