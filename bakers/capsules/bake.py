"""Fits the capsules, and gives them as a list and as a mesh, with a ground for their shadow."""

from dataclasses import replace

import numpy as np

from ...core.baked import Baked
from ...core.mesh import Mesh
from ...core.poses import placed
from ...core.progress import Progress
from ...scene.model import Model
from ..declaration import Run
from .candidates import candidates_for
from .fitting import fitted
from .listing import listing_of
from .matching import matches
from .meshes import ground_under, proxy_of
from .outlines import shadows_of
from .settings import Settings
from .shapes import Capsules
from .subject import bare_mesh, coarsened, is_rigged, skin_of, trial_poses

POSES = 8


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    mesh = bare_mesh(model)
    coarse, skin = coarsened(mesh), skin_of(mesh)
    capsules = capsules_for(coarse, settings, run.seed, run.progress.step(0.1, 0.9, "Fitting capsules"))
    at_rest, posed = matches(coarse, capsules)
    metrics = {"capsules": len(capsules.radii), "bones": len(set(capsules.bones.tolist())) * is_rigged(skin)}
    return Baked(
        meshes={"mesh": ground_under(mesh.positions), "proxy": proxy_of(capsules, skin.for_file(run.target))},
        metrics=metrics | {"shadow_iou": at_rest} | ({} if posed is None else {"posed_shadow_iou": posed}),
        documents={"capsules": listing_of(capsules, skin, run.target)},
    )


def capsules_for(mesh: Mesh, settings: Settings, seed: int, progress: Progress) -> Capsules:
    """In order of bone, and then from the thickest. The fit works about the model's middle, at a size of 1."""
    low, high, random = mesh.positions.min(axis=0), mesh.positions.max(axis=0), np.random.default_rng(seed)
    center, size, skin = (low + high) / 2, float((high - low).max()), skin_of(mesh)
    back = placed(center, scale=size)
    small = replace(mesh, positions=(mesh.positions - center) / size)
    poses = [np.linalg.inv(back) @ each @ back for each in trial_poses(skin, settings.bend, range(POSES))]
    found = fitted(shadows_of(small, poses, random), candidates_for(small, random), settings.count, progress)
    return Capsules(found.ends * size + center, found.radii * size, found.bones).picked(
        np.lexsort((-found.radii, found.bones))
    )
