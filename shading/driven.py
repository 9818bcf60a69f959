"""A preview's controls as inputs of its materials. They need neither the add-on nor scripts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array
from ..scene.controls import Dial, add_dial
from ..scene.node_layout import arrange
from ..scene.nodes import Nodes, Socket


class Driven:
    """One node group whose outputs follow objects. Its drivers are plain sums, which run with scripts disabled."""

    def __init__(self, name: str) -> None:
        self.tree: Any = bpy.data.node_groups.new(name, "ShaderNodeTree")
        self.nodes = Nodes(self.tree)
        self.wires: list[tuple[str, Socket]] = []

    def dial(self, name: str, owner: bpy.types.Object, dial: Dial, factor: float = 1.0) -> None:
        """The shader's input `name` follows a new slider of the panel, times `factor`."""
        paths = add_dial(owner, dial)
        if len(paths) > 1:
            self.vector(name, owner, [*paths, paths[-1]][:3], np.eye(3) * factor)
        if len(paths) in (1, 4):
            self.number(name, owner, paths[-1], factor)

    def time(self, scene: bpy.types.Scene) -> None:
        self.number("time", None, "frame", scene.render.fps_base / scene.render.fps)

    def lens(self, scene: bpy.types.Scene, unit: float) -> None:
        """Of the scene's perspective camera, with its sensor fitted to the width. `unit` scales its depths."""
        camera: Any = scene.camera and scene.camera.data
        half = self.nodes.math("DIVIDE", camera.sensor_width / 2, self._value(camera, "lens"))
        shape = self.nodes.math("DIVIDE", *(self._value(scene, f"render.resolution_{axis}") for axis in "yx"))
        near = self.nodes.math("MULTIPLY", self._value(camera, "clip_start"), unit)
        self._output(
            "lens", "Vector", self.nodes.value("CombineXYZ", half, self.nodes.math("MULTIPLY", half, shape), near)
        )
        self.number("lens", camera, "clip_end", unit)

    def number(self, name: str, owner: Any, path: str, factor: float = 1.0) -> None:
        self._output(name, "Float", self.nodes.math("MULTIPLY", self._value(owner, path), factor))

    def vector(self, name: str, owner: Any, paths: list[str], matrix: Array) -> None:
        read = self.nodes.value("CombineXYZ", *(self._value(owner, path) for path in paths))
        dots = (self.nodes.vector("DOT_PRODUCT", read, tuple(column)) for column in matrix.T.tolist())
        self._output(name, "Vector", self.nodes.value("CombineXYZ", *dots))

    def controls(self) -> dict[str, Callable[[Nodes], Any]]:
        self.nodes.add("NodeGroupOutput", *(socket for _, socket in self.wires))
        arrange(self.tree)
        names, tree = [name for name, _ in self.wires], self.tree

        def read(nodes: Nodes, name: str) -> Any:
            node = next((each for each in nodes.tree.nodes if getattr(each, "node_tree", None) == tree), None)
            outputs = (node or nodes.add("Group", node_tree=tree)).outputs
            return tuple(socket for each, socket in zip(names, outputs, strict=True) if each == name)

        return {name: partial(read, name=name) for name in names}

    def _output(self, name: str, kind: str, socket: Socket) -> None:
        self.tree.interface.new_socket(name.replace("_", " ").title(), in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
        self.wires.append((name, socket))

    def _value(self, owner: Any, path: str) -> Socket:
        socket: Any = self.nodes.value("Value")
        driver = socket.driver_add("default_value").driver
        if owner:
            driver.type, target = "SUM", driver.variables.new().targets[0]
            target.id_type, target.id, target.data_path = owner.id_type, owner, path
        else:
            driver.expression = path
        return socket
