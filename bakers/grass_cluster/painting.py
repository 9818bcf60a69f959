"""The ground that a job's inputs describe, with its painted weight and its image."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.maps import Maps
from ...core.settings import unknown
from ...core.texture import to_floats
from ...scene import meshes
from ...scene.merge import merged
from ...scene.model import Model
from ...scene.weights import corner_weights, weight_names
from ..declaration import Sources
from .ground import Ground, Square, Terrain
from .settings import Settings


def ground_of(sources: Sources, settings: Settings) -> Ground:
    model, maps = sources.named.get("ground"), sources.named.get("density")
    image = _densities(maps) if maps else None
    if not model:
        if settings.weight:
            raise InputError("--weight is painted on the ground. Give --ground too.")
        return Square(settings.extent, image)
    model = bare(model)
    return Terrain(merged(model).mesh, _weights(model, settings.weight) if settings.weight else None, image)


def bare(ground: Model) -> Model:
    """Without what is scattered over it, unless it is made of instances alone."""
    return replace(ground, parts=[part for part in ground.parts if not part.is_instance] or ground.parts)


def _densities(maps: Maps) -> Array:
    """Grey as it is stored, times alpha."""
    image = next(iter(maps.by_role.values()))
    if len(maps.by_role) > 1:
        raise InputError(f"--density takes one image, and got {len(maps.by_role)}. Name the one.")
    pixels = to_floats(image.pixels)
    grey = pixels[..., : 3 if pixels.shape[2] > 2 else 1].mean(axis=2)
    return _scaled(grey if pixels.shape[2] % 2 else grey * pixels[..., -1], f"The image {image.name}")


def _weights(model: Model, name: str) -> Array:
    """At the corners of the merged model, whose triangles come mesh by mesh, and then part by part."""
    if name not in (names := {each for mesh in model.meshes() for each in weight_names(mesh)}):
        raise unknown("vertex group or attribute of the ground called", name, names)
    pieces = []
    for mesh in model.meshes():
        values = corner_weights(mesh, name)[meshes.read(mesh.loop_triangles, "loops", 3, np.int32)]
        mirrors = (np.linalg.det(part.matrix[:3, :3]) < 0 for part in model.parts if part.mesh == mesh)
        pieces += [values[:, ::-1] if is_mirrored else values for is_mirrored in mirrors]
    return _scaled(np.concatenate(pieces), f"The ground's {name!r}")


def _scaled(values: Array, called: str) -> Array:
    """Only how densities compare matters, since the count of blades is given."""
    if not np.isfinite(values).all():
        raise InputError(f"{called} has values that are not numbers. Paint over them.")
    if values.max() <= 0:
        raise InputError(f"{called} is 0 all over, so nothing can grow. Paint where the grass is to be.")
    return values.clip(0) / values.max()
