"""The outline's width at each place, as a share of the whole."""

import numpy as np

from ...core.arrays import Array
from ...core.groups import group_min
from ...core.settings import unknown
from ...scene.merge import Merged
from ...scene.model import Model
from ...scene.skinned import triangle_loops
from ...scene.weights import corner_weights, weight_names
from ..common.characters.outline_settings import OutlineSettings
from ..common.characters.roles import Role, roles_of
from .features import from_features
from .places import Places
from .tips import from_tips


def outline_widths(model: Model, whole: Merged, places: Places, settings: OutlineSettings) -> tuple[Array, int]:
    """Also tells how many locks of hair have a tip. Corners at one place share a width, or the hull would split."""
    roles = roles_of(whole, model, settings)
    tips, locks = from_tips(places, roles == Role.HAIR, settings.tip_reach)
    features = from_features(places, roles, settings.feature_reach)
    widths = np.minimum(1 - (1 - tips) * (1 - settings.tip_width), 1 - (1 - features) * (1 - settings.feature_width))
    if settings.painted_width:
        widths *= group_min(places.triangles.ravel(), _painted(model, whole, settings.painted_width), len(widths))
    return widths.astype(np.float32), locks


def _painted(model: Model, whole: Merged, name: str) -> Array:
    """At each corner."""
    names = {mesh: weight_names(mesh) for mesh in model.meshes()}
    read = {mesh: corner_weights(mesh, name) for mesh, own in names.items() if name in own}
    if not read:
        raise unknown("vertex group or attribute", name, {each for own in names.values() for each in own})
    painted = np.ones(whole.loops.shape)
    for index, part in enumerate(model.parts):
        if part.mesh in read:
            painted[whole.owners == index] = read[part.mesh][triangle_loops(part)]
    return np.nan_to_num(painted).clip(0, 1).ravel()
