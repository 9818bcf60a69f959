"""A cloud that a camera can enter: density and light in slices, from any mesh."""

from ..declaration import Baker, Error, Group, Reads, Steps, Suits
from .settings import Settings


def _load() -> Steps:
    from .bake import bake
    from .checks import check
    from .preview import preview, show
    from .shader import material, node_material

    return Steps(bake, material, check, show, preview, node_material=node_material)


BAKER = Baker(
    "cloud-volume",
    Settings,
    version=1,
    load=_load,
    reads=Reads.SHAPES,
    takes_fog=True,
    needs_source=False,
    error=Error("march", "the mean error of the march's transmittance"),
    group=Group.ENVIRONMENT,
    purpose="A lit cloud in the shape of any mesh",
    suits=Suits.NOTHING,
    figures=("{voxels_x} x {voxels_y} x {voxels_z} voxels of {voxel:.3g} m", "{billboards} billboards"),
)
