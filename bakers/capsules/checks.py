"""Holds the capsules' shadow against the mesh's own, and the files against each other."""

from collections.abc import Iterator

import numpy as np

from ...core.findings import Finding, at_least
from ...core.mesh import Mesh
from ...scene.model import Model
from ..common.corner_rows import layers_of, stray_layer
from ..common.kept_skin import skin_is_kept
from ..common.recorded import is_near
from ..stored import Stored
from .listing import as_listed, in_blender, listing_of
from .matching import matches
from .meshes import ground_under, proxy_of
from .subject import bare_mesh, skin_of

LEAST_IOU, SLACK = 0.5, 0.04
"""No fit may be worse than the first, nor by the second worse than the bake recorded on its coarser mesh."""


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    mesh, (listed, names) = bare_mesh(model), as_listed(stored.baked.documents)
    skin = skin_of(mesh)
    strangers = sorted({*names} - {*skin.names})
    yield Finding(
        "bones", not strangers, f"the source has no bone {strangers[0]!r}" if strangers else "all are its own"
    )
    if strangers:
        return
    capsules = in_blender(listed, stored.target)._replace(bones=np.array(list(map(skin.names.index, names))))
    yield Finding("count", len(names) <= stored.settings.count, f"{len(names)} of at most {stored.settings.count}")
    for name, found in zip(("shadow", "posed shadow"), matches(mesh, capsules), strict=True):
        if found is not None:
            recorded = stored.baked.metrics.get(f"{name.replace(' ', '_')}_iou", 0.0)
            yield at_least(name, "its IoU with the mesh's own is", found, max(LEAST_IOU, recorded - SLACK))
    rows = zip(
        stored.baked.documents["capsules"]["capsules"],
        listing_of(capsules, skin, stored.target)["capsules"],
        strict=True,
    )
    is_same = all(
        is_near(found.get(key), value) for found, wanted in rows for key, value in wanted.items() if key != "bone"
    )
    yield Finding("list", is_same, f"the ends on the bones {'are' if is_same else 'are not'} those at rest")
    yield _is_mesh(stored, "mesh", ground_under(mesh.positions))
    yield (proxy := _is_mesh(stored, "proxy", wanted := proxy_of(capsules, skin)))
    if proxy.passed:
        yield skin_is_kept(wanted, stored.mesh_in_blender("proxy"), stored.target)


def _is_mesh(stored: Stored, role: str, wanted: Mesh) -> Finding:
    found = stored.mesh_in_blender(role) if role in stored.baked.meshes else None
    if not found or len(found.triangles) != len(wanted.triangles):
        return Finding(role, False, f"it should have {len(wanted.triangles)} triangles")
    stray = stray_layer(layers_of(found), layers_of(wanted))
    return Finding(role, not stray, f"its {stray} are wrong" if stray else "it suits the source and the capsules")
