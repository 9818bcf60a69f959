"""How far a bake for glTF is from the tidy one, read from the files. No order of vertices and no UV layout counts."""

import numpy as np
from mathutils.bvhtree import BVHTree

from bakehouse.bakers import baker_of
from bakehouse.bakers.common.running import resting_inputs
from bakehouse.core.arrays import normalized
from bakehouse.core.baked import target_matrix
from bakehouse.core.glb_file import Glb
from bakehouse.core.images import decode_image, read_image
from bakehouse.core.mesh import area_vectors, surface_samples
from bakehouse.core.mips import MipChain
from bakehouse.core.targets import Target
from bakehouse.core.texture import to_floats
from bakehouse.core.vertex_data import as_seen, unpacked
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.backends.arrays import evaluate

AXES = target_matrix(Target.GLTF)
SAMPLES = 600
MAPS = ("color", "normal", "mask")
TOON_MAPS = dict.fromkeys(("parts", "mask", "highlight", "outline_color", "base_color"), ("mesh", "map_uv"))
ATLASES = {
    "last-lod": dict.fromkeys(MAPS, ("mesh", "uv0")),
    "hlod": dict.fromkeys(MAPS, ("mesh", "uv0")) | {f"proxy_{role}": ("proxy", "uv0") for role in MAPS},
    "shadow-proxy": {"color": ("mesh", "uv0")},
    "lightmap": {"light": ("mesh", "lightmap_uv")},
    "toon-maps": TOON_MAPS,
    "toon": TOON_MAPS | {"face": ("mesh", "face_uv"), "front": ("mesh", "front_uv")},
}
"""Textures that are laid out by the bake, each with its mesh and its UVs. They are compared on that mesh."""


class Surface:
    def __init__(self, mesh):
        self.mesh, corners = mesh, np.float64(mesh.positions)[mesh.triangles]
        # Faces that lie back to back, as those of two shards do, are moved apart.
        self.corners = corners - 1e-3 * normalized(area_vectors(corners))[:, None]

    def nearest(self, points):
        """Each point's nearest triangle, and the place on it."""
        real = np.flatnonzero(np.linalg.norm(area_vectors(self.corners), axis=1) > 0)
        middle = self.corners.mean(axis=(0, 1))
        corners = (self.corners[real] - middle).reshape(-1, 3)
        tree = BVHTree.FromPolygons(corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist())
        found = [tree.find_nearest(point) for point in points - middle]
        return np.array([each[0] for each in found]) + middle, real[[each[2] for each in found]]

    def reader(self, points, triangles):
        """Takes values at all corners, and gives them at these points."""
        corners = self.corners[triangles]
        shares = np.linalg.norm(np.cross(*(np.roll(corners, by, axis=1) - points[:, None] for by in (-1, -2))), axis=2)
        return lambda values: np.einsum("pc,pc...->p...", shares / shares.sum(axis=1, keepdims=True), values[triangles])


class BakedSurface(Surface):
    def __init__(self, kind, stored, role):
        super().__init__(mesh := stored.baked.meshes[role])
        self.path, self.data = stored.paths[role], unpacked(mesh, stored.baked.channels, Target.GLTF)
        self.uvs = {f"uv{at}": as_seen(uv, Target.GLTF) for at, uv in enumerate(mesh.uvs.values())}
        worn = ((name, uv) for name, (wearer, uv) in ATLASES.get(kind, {}).items() if wearer == role)
        self.atlases = {name: (stored.sampler(name), uv) for name, uv in worn if name in stored.baked.textures}

    def read(self, points, triangles):
        """All that it shows there."""
        corners, at = self.corners[triangles], self.reader(points, triangles)
        places = {name: at(each) for name, each in (self.uvs | self.data).items()}
        found = {name: places[name] for name in self.data if not name.endswith("_uv")}
        found |= {
            "normals": at(self.mesh.normals),
            "facing": np.sign(np.sum(area_vectors(corners) * at(self.mesh.normals), 1)),
        }
        found |= {f"{name} map": sampled(sampler, places[uv]) for name, (sampler, uv) in self.atlases.items()}
        return found | self.colors(places, self.mesh.slots[triangles])

    def colors(self, places, slots):
        """What a glTF viewer makes of the materials."""
        file, colors = Glb.read(self.path), np.ones((len(slots), 4))
        for slot, primitive in enumerate(file.primitives):
            material = file.document["materials"][primitive["material"]] if "material" in primitive else {}
            look = material.get("pbrMetallicRoughness", {"baseColorFactor": (0.8, 0.8, 0.8, 1)})
            color = np.array(look.get("baseColorFactor", 1.0))
            if texture := look.get("baseColorTexture"):
                image = file.document["images"][file.document["textures"][texture["index"]]["source"]]
                if "uri" in image:
                    return {}  # One of the bake's own.
                sampler = MipChain(decode_image(file.view(image["bufferView"])), srgb=True, wrap=True)
                color = color * sampled(sampler, places[f"uv{texture.get('texCoord', 0)}"][slots == slot])
            colors[slots == slot] = color
        return {"material": colors * (colors[:, 3:] > 0.99)}


def sampled(sampler, uv):
    return sampler.sample(uv[:, 0], uv[:, 1], np.zeros(len(uv)))


class Comparison:
    """`gaps` has a number for each thing that the bakes hold: a mean difference, as a share of that thing's size."""

    def __init__(self, tidy, other, stage):
        """The other's source was turned and shifted as the stage says."""
        self.kind, self.stored = tidy.job.kind, [read_files(each) for each in (tidy, other)]
        self.turn = AXES.T @ stage.turn.T @ AXES
        self.shift = (stage.turn @ tidy.origin + stage.shift - np.divide(other.origin, stage.unit)) @ AXES
        first, second = (each.baked for each in self.stored)
        self.gaps = {"files": float(tidy.files.keys() != other.files.keys())}
        for role in first.meshes.keys() & second.meshes.keys():
            self.gaps |= {f"{role} {name}": gap for name, gap in self.of_meshes(role).items()}
        for name in first.shader.keys() & second.shader.keys():
            self.gaps[f"record {name}"] = self.gap(first.shader[name], second.shader[name])
        for role in first.documents.keys() & second.documents.keys():
            pairs = zip(leaves(first.documents[role]), leaves(second.documents[role]), strict=False)
            self.gaps[f"{role} document"] = float(np.mean([self.gap(*pair) for pair in pairs] or 0))
        for role in (first.textures.keys() & second.textures.keys()) - ATLASES.get(self.kind, {}).keys():
            pixels = (to_floats(read_image(each.paths[role])) for each in self.stored)
            self.gaps[f"{role} texels"] = relative_gap(*pixels)
        self.gaps |= self.of_lookups()

    def gap(self, tidy, other):
        """Three numbers may be a point or a direction, which follow the source. The check tells if they should."""
        tidy, other = np.array(tidy, float), np.array(other, float)
        if tidy.shape[-1:] != (3,) or other.shape != tidy.shape:
            return relative_gap(tidy, other)
        return min(
            relative_gap(tidy, each) for each in (other, other @ self.turn.T, (other - self.shift) @ self.turn.T)
        )

    def of_meshes(self, role):
        tidy, other = (BakedSurface(self.kind, each, role) for each in self.stored)
        size = np.ptp(tidy.corners, axis=(0, 1)).max()
        # A mesh that the camera carries stays where it is.
        tried = (self.between(tidy, other, turn, shift) for turn, shift in ((self.turn, self.shift), (np.eye(3), 0)))
        distance, ours, theirs = min(tried, key=lambda each: each[0])
        ours, theirs = tidy.read(*ours), other.read(*theirs)
        return {"shape": distance / size} | {name: self.gap(ours[name], theirs.get(name, np.nan)) for name in ours}

    def between(self, tidy, other, turn, shift):
        """The mean distance both ways, points on the first, and the nearest on the second."""
        ours, theirs = (surface_samples(each.corners, SAMPLES) for each in (tidy, other))
        sought, back = ours[0] @ turn + shift, (theirs[0] - shift) @ turn.T
        found = other.nearest(sought)
        return np.linalg.norm([found[0] - sought, tidy.nearest(back)[0] - back], axis=2).mean(), ours, found

    def of_lookups(self):
        """What a game's own shader reads at the same places of the source."""
        random = np.random.default_rng(0)
        points = random.uniform((-1, -1, 0), (1, 1, 1), (SAMPLES, 3)) * random.choice((1, 3, 20), (SAMPLES, 1)) @ AXES
        rays = random.normal(size=(SAMPLES, 3))
        rays /= np.linalg.norm(rays, axis=1, keepdims=True)
        tidy = looked_up(self.kind, self.stored[0], points, rays)
        other = looked_up(self.kind, self.stored[1], points @ self.turn + self.shift, rays @ self.turn)
        return {name: self.gap(tidy[name], other[name]) for name in tidy}


def looked_up(kind, stored, points, rays):
    material = baker_of(kind).load().material(stored.settings, stored.baked)
    given = resting_inputs(stored, material) | {"time": 0.25, "height": 0.3, "spacing": 0.5, "roughness": 0.5}
    given |= dict.fromkeys(("point", "world_point"), points)
    given |= dict.fromkeys(("direction", "world_normal", "normal", "facing", "to_light"), rays)
    return {
        f"lookup {name}": next(iter(evaluate(function, given).values()))
        for name, function in material.lookups.items()
        if all(each.detail in given for each in function.parameters)
    }


def relative_gap(tidy, other):
    """Of the largest value, or of a tenth if all are smaller."""
    if tidy.shape != other.shape:
        return np.inf
    return float(np.nan_to_num(abs(other - tidy).mean() / abs(tidy).max(initial=0.1), nan=np.inf))


def leaves(document):
    """Its numbers, and its lists of them."""
    if isinstance(document, dict):
        return [leaf for each in document.values() for leaf in leaves(each)]
    if isinstance(document, list) and not (document and all(isinstance(each, int | float) for each in document)):
        return [leaf for each in document for leaf in leaves(each)]
    return [] if document is None or isinstance(document, str) else [document]
