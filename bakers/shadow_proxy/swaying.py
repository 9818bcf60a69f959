"""The source of a proxy that sways, as a bake that the same shader can move."""

from dataclasses import replace

from ...core.baked import Baked, for_target
from ...scene.merge import merged
from ...scene.model import Model
from ..common.plants.carrying import carried
from ..stored import Stored


def source_as_stored(stored: Stored, model: Model) -> Stored:
    """It has the proxy's channels and tables, and still wears the model's materials."""
    mesh, wind = carried(model, merged(model).mesh, stored.target)
    assert wind
    own = for_target(Baked(meshes={"mesh": mesh}, vertex_data={"mesh": wind.vertex_data}), stored.target)
    return replace(stored, baked=replace(stored.baked, meshes=own.meshes, channels=own.channels))
