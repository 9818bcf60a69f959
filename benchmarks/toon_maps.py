"""Toon maps beside Cycles' own bake: `python -m benchmarks.toon_maps`. docs/toon-maps.md gives the method."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from bakehouse import api
from bakehouse.scene.console import quiet
from benchmarks.running import print_table

SAMPLE = Path(__file__).parents[1] / "sample_blends" / "character.blend"
SIZE = 1024


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def opened(path: Path) -> list[Any]:
    with quiet():
        bpy.ops.wm.open_mainfile(filepath=str(path))
    return [each for each in bpy.context.scene.objects if each.type == "MESH" and not each.hide_render]


def godette(assets: Path) -> list[Any]:
    """Its file is too old to link its palette to its material."""
    objects, tree = opened(assets / "props" / "godette.blend"), bpy.data.materials["PaletteTexture"].node_tree
    assert tree
    read: Any = tree.nodes.new("ShaderNodeTexImage")
    read.image = bpy.data.images["palette.png"]
    for node in (each for each in tree.nodes if each.type.startswith("BSDF")):
        tree.links.new(read.outputs[0], node.inputs[0])
    return objects


def by_cycles(objects: list[Any]) -> None:
    """Blender's own bake of colour and of roughness, at one sample. Most of the maps would follow from those two."""
    scene: Any = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    image, unwrapped = bpy.data.images.new("Baked", SIZE, SIZE), [each for each in objects if each.data.uv_layers]
    for material in {slot.material for each in unwrapped for slot in each.material_slots}:
        material.node_tree.nodes.active = node = material.node_tree.nodes.new("ShaderNodeTexImage")
        node.image = image
    for each in scene.objects:
        each.select_set(each in unwrapped)
    bpy.context.view_layer.objects.active = unwrapped[0]
    with quiet():
        bpy.ops.object.bake(type="DIFFUSE", pass_filter={"COLOR"})
        bpy.ops.object.bake(type="ROUGHNESS")


def figures(objects: list[Any], out: Path) -> dict[str, float]:
    maps_time, bake = timed(lambda: api.bake("toon-maps", objects, out=out, name="maps", size=SIZE))
    report = api.check(bake)
    assert report.passed, [each for each in report.findings if not each.passed]
    return {
        "Parts": bake.metrics["parts"],
        "`toon-maps`, s": maps_time,
        "Cycles' bake, s": timed(lambda: by_cycles(objects))[0],
        "Wrong part, %": 100 * next(each.measured or 0.0 for each in report.findings if each.name == "parts"),
    }


def main() -> None:
    characters = {"The sample": lambda: opened(SAMPLE)}
    if assets := os.environ.get("BAKEHOUSE_ASSETS"):
        characters["Godette"] = lambda: godette(Path(assets))
    with tempfile.TemporaryDirectory() as folder:
        print_table("Character", {name: figures(make(), Path(folder)) for name, make in characters.items()})


if __name__ == "__main__":
    main()
