from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.jobs import job_from, output_folder, settings_of
from ..core.settings import unknown
from .base import Operator, Status


class BAKEHOUSE_OT_add_nodes(Operator):
    """Add this bake's runtime shader as a node group, with its textures and its controls"""

    bl_idname = "bakehouse.add_nodes"
    bl_label = "Add Runtime Shader"
    bl_options = {"UNDO"}

    bake: StringProperty(name="Bake", description="The name of a job that has been baked", options={"SKIP_SAVE"})
    feature: StringProperty(name="Feature", description="Only this function of its shader", options={"SKIP_SAVE"})
    function: StringProperty(name="Function", description="Or one of the library, as wind.gust", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        tree = _tree(context)
        return tree is not None and tree.bl_idname == "ShaderNodeTree" and not tree.library

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        function = properties.function and _library().get(properties.function)
        return " ".join(function.doc.split("\n\n")[0].split()).rstrip(".") if function else ""

    def invoke(self, context: Any, event: bpy.types.Event) -> Status:
        """As Blender's own nodes do, it then follows the pointer."""
        is_placed = context.region and context.region.type == "WINDOW" and context.area.type == "NODE_EDITOR"
        if is_placed:
            context.space_data.cursor_location_from_region(event.mouse_region_x, event.mouse_region_y)
        outcome = self.execute(context)
        if is_placed and "FINISHED" in outcome:
            bpy.ops.node.translate_attach_remove_on_cancel("INVOKE_DEFAULT")
        return outcome

    def act(self, context: Any) -> Status:
        from ..scene.nodes import Nodes
        from ..shading.artist_groups import add_library_node

        tree = _tree(context)
        if self.bake:
            node = Nodes(tree).add("Group", node_tree=self._bake_group(context), width=200)
        elif self.function in _library():
            node = add_library_node(Nodes(tree), *self.function.split("."))
        else:
            raise unknown("function", self.function, _library())
        for each in tree.nodes:
            each.select = each == node
        tree.nodes.active, node.location = node, getattr(context.space_data, "cursor_location", (0, 0))[:2]
        return {"FINISHED"}

    def _bake_group(self, context: Any) -> bpy.types.NodeTree:
        from ..pipeline.show import bake_group

        jobs, wearer = settings_of(context.scene).jobs, context.object
        if self.bake not in jobs:
            raise unknown("bake", self.bake, jobs.keys())
        material = getattr(context.space_data, "id", None) or (wearer and wearer.active_material)
        material = material if isinstance(material, bpy.types.Material) else None
        folder = output_folder(context.scene) / self.bake
        group: Any = bake_group(job_from(jobs[self.bake]), folder, wearer, material, self.feature)
        if material and any(each.name == "Displacement" for each in group.interface.items_tree):
            material.displacement_method = "DISPLACEMENT"
            reach = 2 * wearer.dimensions.length if wearer else 0.0
            material.max_vertex_displacement = max(material.max_vertex_displacement, reach)
        return group


def _tree(context: Any) -> Any:
    """The one that is being edited. For a script, that of the active material."""
    if isinstance(context.space_data, bpy.types.SpaceNodeEditor):
        return context.space_data.edit_tree
    material = context.object and context.object.active_material
    return material.node_tree if material else None


def _library() -> dict[str, Any]:
    from ..shading.artist_groups import library_functions

    return {f"{module}.{name}": each for module, found in library_functions().items() for name, each in found.items()}
