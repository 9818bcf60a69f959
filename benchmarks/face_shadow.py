"""Face maps from masks and from heads: `python -m benchmarks.face_shadow`. docs/face-shadow.md gives the method."""

import os
import tempfile
from pathlib import Path

import bpy  # noqa: F401 - It brings mathutils and OpenImageIO.
import numpy as np

from bakehouse import api
from bakehouse.bakers.face_shadow.axes import frame_of
from bakehouse.bakers.face_shadow.lighting import Lighting
from bakehouse.core.arrays import Array, blocks
from bakehouse.pipeline.storage import read_files
from bakehouse.shading.library.face import face_light
from benchmarks.running import print_table
from tests.faces import painted, write_masks

DEGREES = np.linspace(0, 180, 9)
UPRIGHT = frame_of(np.array([0.0, -1, 0]), np.array([0.0, 0, 1]))


def iou(light: Lighting, mask: Array, degrees: float) -> float:
    """The shader is run at every texel's centre."""
    centers, shared, either = (np.arange(len(mask), dtype=np.float32) + 0.5) / len(mask), 0, 0
    for rows in blocks(len(mask), 32):
        uv = np.stack(np.meshgrid(centers, centers[rows]), axis=-1)
        lit = light.run(face_light, float(np.clip(degrees, 0.01, 179.99)), uv=uv)["crisp"] > 0.5
        shared, either = shared + np.sum(lit & mask[rows]), either + np.sum(lit | mask[rows])
    return shared / either if either else 1.0


def of_masks(side: int, folder: Path, target: str) -> dict[str, float]:
    masks = {index: painted(each, side) for index, each in enumerate(DEGREES)}
    bake = api.bake("face-shadow", write_masks(folder / f"{side}", masks), out=folder, name="masks", target=target)
    light = Lighting(read_files(bake), UPRIGHT)
    between = [iou(light, painted(each, side), each) for each in DEGREES[1:6:2] + 11.25]
    worst = min(iou(light, mask, each) for mask, each in zip(masks.values(), DEGREES, strict=True))
    return {"worst IoU": worst, "halfway between": min(between)}


def of_head(path: Path, folder: Path) -> dict[str, float]:
    bake = api.bake("face-shadow", path, out=folder, name="head")
    found = {each.name: each.measured or 0.0 for each in api.check(bake).findings}
    return {"IoU with the normals": found["shadow"], "steps back": found["sweep"]}


def main() -> None:
    pip, assets = Path(__file__).parents[1] / "sample_blends" / "character.blend", os.environ.get("BAKEHOUSE_ASSETS")
    heads = [pip, *([Path(assets, "props", "godette.blend")] if assets else [])]
    with tempfile.TemporaryDirectory() as out:
        cases = ((256, "gltf"), (2048, "gltf"), (2048, "unity"))
        print_table("Nine masks", {f"{side}², {target}": of_masks(side, Path(out), target) for side, target in cases})
        print_table("Head", {path.stem: of_head(path, Path(out)) for path in heads})


if __name__ == "__main__":
    main()
