"""Holds a mesh that has passed through a bake against its source."""

import numpy as np

from ...core.arrays import Array
from ...core.findings import Finding
from ...core.mesh import Mesh
from ...scene.materials import exported_name


def mesh_is_kept(source: Mesh, exported: Mesh) -> Finding:
    """An export reorders corners. So mix each one's place and value into one number, and compare those in order."""
    if len(exported.triangles) != len(source.triangles):
        return Finding(
            "mesh", False, f"it has {len(exported.triangles):,} triangles, and the source {len(source.triangles):,}"
        )
    names = sorted({exported_name(each) for each in source.materials if each})

    def layers(mesh: Mesh, materials: list[str | None]) -> dict[str, Array]:
        assert mesh.slots is not None
        worn = np.array([names.index(name) if name in names else -1 for name in materials])[mesh.slots]
        return {
            "positions": np.zeros((len(worn), 3, 1)),
            "normals": mesh.corner_normals() / 100,
            "materials": np.repeat(worn[:, None, None], 3, axis=1) / 100,
            **{
                f"UVs {name!r}": uv / (1 + abs(uv).max())
                for name, uv in zip(source.uvs, mesh.uvs.values(), strict=False)
            },
            **{
                f"colours {name!r}": each / 100 for name, each in zip(source.colors, mesh.colors.values(), strict=False)
            },
        }

    size, mixing = float(np.abs(source.positions).max()), np.array([0.81, 0.53, 0.37, 0.29])
    wanted, found = (
        layers(source, [each and exported_name(each) for each in source.materials]),
        layers(exported, list(exported.materials)),
    )
    places = [(mesh.positions @ mixing[:3] / size)[mesh.triangles] for mesh in (source, exported)]

    def is_kept(name: str) -> bool:
        keys = [
            np.sort(place + each[name] @ mixing[: each[name].shape[-1]], axis=None)
            for place, each in zip(places, (wanted, found), strict=True)
        ]
        return bool(np.mean(abs(keys[0] - keys[1]) > 1e-4) < 0.002)

    lost = [name for name in wanted if name not in found or not is_kept(name)]
    return Finding(
        "mesh",
        not lost,
        f"its {lost[0]} differ from the source's" if lost else f"its {', '.join(wanted)} are the source's",
    )
