"""Ways to put the same things into Blender: tidily, and as users really bring them."""

from dataclasses import replace

import bmesh
import bpy
import numpy as np
import rigs
from build import cube, empty, image, linked, node_material, principled, scatter_tree
from mathutils import Matrix
from moving import frames, keyed

from bakehouse.core.images import write_image
from bakehouse.scene import meshes, versions
from bakehouse.scene.nodes import Nodes

from .things import applied, at_corners, mapped

LAST_FRAME = 6
BONES = (("Hip", None, 0.0, 0.7), ("Head", "Hip", 0.7, 1.3))
COLORS = {
    "metal": (0.9, 0.5, 0.1),
    "mixed": (0.1, 0.3, 0.7),
    "unlit": (0.7, 0.1, 0.4),
    "plain": (0.8, 0.55, 0.4),
    "bare": (0.8, 0.8, 0.8),
}


def picture(is_cut, under=None):
    """16 by 16 bytes that tile, with the bottom row first. A cut one is a disc."""
    v, u = (np.indices((16, 16)) + 0.5) / 16
    color = 0.5 + 0.35 * np.sin(2 * np.pi * np.dstack([u, v + 0.1, u + v + 0.3])) * (1 - is_cut)
    alpha = np.hypot(u - 0.5, v - 0.45) < (0.45 if is_cut else 9)
    color = np.where(alpha[..., None], (0.2, 0.6, 0.15), under or (0.2, 0.6, 0.15)) if is_cut else color
    return np.rint(np.dstack([color, alpha]) * 255) / 255


class Tidy:
    """Applied transforms, a mesh for each object, and a Principled BSDF for each look, under a root for each input."""

    unit = 1.0
    """Blender's units to a metre."""
    shift = np.zeros(3)
    turn = np.eye(3)

    def __init__(self, folder, things, is_rigged=False):
        self.folder, self.materials, self.is_rigged = folder, {}, is_rigged
        frames(1, LAST_FRAME)
        bpy.context.scene.unit_settings.scale_length = 1 / self.unit
        self.roots = {role: self.root(role) for role in sorted({"", *(each.role for each in things)})}
        bpy.context.view_layer.update()
        self.objects = {each.name: self.staged(index, each) for index, each in self.ordered(things)}
        bpy.context.view_layer.update()

    def ordered(self, things):
        return enumerate(things)

    def point(self, place):
        """In the scene, from the tidy one's."""
        return (self.turn @ place + self.shift) * self.unit

    def root(self, role):
        if role or not self.is_rigged:
            return empty(role.title() or "Root", location=self.point((0, 0, 0)))
        bones = [(name, parent, low * self.unit, high * self.unit) for name, parent, low, high in BONES]
        return rigs.armature(bones, "Root", location=self.point((0, 0, 0)))

    def staged(self, index, given):
        thing, parent = mapped(given, self.turn * self.unit), self.roots[given.role]
        if thing.travel is not None:
            parent, above = empty(f"{thing.name} path"), parent
            parent.parent, parent.matrix_parent_inverse = above, above.matrix_world.to_3x3().inverted().to_4x4()
            keyed(parent, "location", {1: (0, 0, 0), LAST_FRAME: thing.travel})
            bpy.context.view_layer.update()
        made = self.object(index, thing, given.mesh)
        made.parent, made.matrix_parent_inverse = parent, parent.matrix_world.to_3x3().inverted().to_4x4()
        made.location = thing.place
        if thing.is_bound and self.is_rigged:
            heights = (meshes.positions(made.data) @ np.array(made.matrix_basis)[2, :3] + thing.place[2]) / self.unit
            shares = np.clip((heights - 0.55) / 0.15, 0, 1)
            for name, weights in (("Hip", 1 - shares), ("Head", shares)):
                group = made.vertex_groups.new(name=name)
                for vertex in np.flatnonzero(weights):
                    group.add([int(vertex)], weights[vertex], "REPLACE")
            made.modifiers.new("Armature", "ARMATURE").object = parent
        return made

    def object(self, index, thing, shared):
        """`shared` is the same for things that could share a mesh."""
        return linked(thing.name, self.data(thing))

    def data(self, thing):
        made = meshes.to_blender(thing.mesh, thing.name)
        made.materials.append(self.worn(thing.look))
        return made

    def worn(self, look):
        if look not in self.materials:
            self.materials[look] = self.material(look)
            if self.materials[look]:
                self.materials[look].name = look
        return self.materials[look]

    def material(self, look):
        if look in COLORS:
            return principled(COLORS[look], float(look == "metal"))
        return node_material(lambda nodes: self.textured(nodes, look, image(picture(look == "cut"), look)))

    def textured(self, nodes, look, read_from, uv=None):
        read = nodes.add("TexImage", uv, image=read_from)
        lit = nodes.add("BsdfPrincipled", read.outputs[0])
        if look == "cut":
            nodes.feed(lit.inputs["Alpha"], read.outputs[1])
        return lit.outputs[0]


class Unapplied(Tidy):
    """In centimetres, under scaled parents, and with rotations, non-uniform and negative scales on the objects."""

    unit = 100.0

    def root(self, role):
        made = super().root(role)
        if made.data:  # As from Mixamo.
            made.data.transform(Matrix.Scale(100, 4))
        made.scale = (0.01,) * 3 if made.data else (2, 0.5, 3)
        return made

    def object(self, index, thing, shared):
        scale = ((3, 0.4, 1), (-1, 2, 1.5), (-0.5, -0.5, -0.5))[index % 3]
        turn = Matrix.Rotation(0.7 + index, 3, (1, 2, index))
        made = linked(
            thing.name, self.data(replace(thing, mesh=applied(thing.mesh, np.linalg.inv(np.array(turn) * scale))))
        )
        made.rotation_euler, made.scale = turn.to_euler(), scale
        return made


class Far(Tidy):
    shift = np.array([4096.0, -3072.0, 0.0])


class Turned(Tidy):
    """By a quarter about Z."""

    turn = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])


class Mirrored(Tidy):
    turn = np.diag([-1.0, 1, 1])


class TurnedAndMirrored(Tidy):
    turn = Turned.turn @ Mirrored.turn


class Reordered(Tidy):
    """Objects are made in another order, and faces, vertices and first corners are shuffled."""

    def ordered(self, things):
        return reversed(list(enumerate(things)))

    def data(self, thing):
        random, mesh = np.random.default_rng(0), thing.mesh
        faces, vertices = random.permutation(len(mesh.triangles)), random.permutation(len(mesh.positions))
        mesh = at_corners(mesh, (faces[:, None], (random.integers(3, size=(len(faces), 1)) + np.arange(3)) % 3))
        mesh = replace(mesh, positions=mesh.positions[vertices], triangles=np.argsort(vertices)[mesh.triangles])
        return super().data(replace(thing, mesh=mesh))


class Untidy(Tidy):
    """Split at every edge, with faces of no area, loose edges and vertices, and n-gons."""

    def data(self, thing):
        mesh = thing.mesh
        if not thing.name.endswith("Post"):
            corners = mesh.positions[mesh.triangles].reshape(-1, 3)
            mesh = replace(mesh, positions=corners, triangles=np.arange(len(corners)).reshape(-1, 3))
        made = super().data(replace(thing, mesh=replace(mesh, normals=None)))
        meshes.write(made.attributes.new("kept", "FLOAT_VECTOR", "CORNER").data, "vector", mesh.normals)
        edited = bmesh.new()
        edited.from_mesh(made)
        if thing.name.endswith("Post"):
            bmesh.ops.dissolve_limit(edited, angle_limit=0.01, verts=edited.verts[:], edges=edited.edges[:])
        first, second = mesh.positions[mesh.triangles[0, :2]]
        edited.faces.new([edited.verts.new(first) for _ in range(5)])
        edited.faces.new([edited.verts.new(each) for each in (first, second, second)])
        edited.edges.new([edited.verts.new((50, 0, height)) for height in (-20, 30)])
        edited.verts.new((0, -70, 9))
        edited.to_mesh(made)
        versions.set_normals(made, meshes.read(made.attributes["kept"].data, "vector", 3))
        made.attributes.remove(made.attributes["kept"])
        return made


class Doubled(Tidy):
    """Every face twice, on vertices of its own."""

    def data(self, thing):
        mesh, count = thing.mesh, len(thing.mesh.triangles)
        twice = at_corners(mesh, np.tile(np.arange(count), 2))
        triangles = np.vstack([mesh.triangles, mesh.triangles + len(mesh.positions)])
        twice = replace(twice, positions=np.tile(mesh.positions, (2, 1)), triangles=triangles)
        return super().data(replace(thing, mesh=twice))


class Instanced(Tidy):
    """Linked duplicates, and by turns instances of three sorts, a modifier that only renders, a pose and a curve."""

    def __init__(self, *given, **more):
        self.shared = {}
        super().__init__(*given, **more)
        if self.is_rigged:
            rigs.bend(self.roots[""])

    def object(self, index, thing, shared):
        if thing.is_bound and self.is_rigged:
            return self.modified(thing)
        if id(shared) in self.shared:
            return linked(thing.name, self.shared[id(shared)])
        self.shared[id(shared)] = self.data(thing)
        forms = (self.collected, self.scattered, self.emitted, self.modified, self.curved, self.posed)
        return forms[index % (len(forms) - self.is_rigged)](thing, self.shared[id(shared)])

    def prototype(self, thing, data):
        group = bpy.data.collections.new(thing.name)
        group.objects.link(made := bpy.data.objects.new(f"{thing.name} prototype", data))
        return made, group

    def point_at_origin(self, name):
        (data := bpy.data.meshes.new(name)).from_pydata([(0, 0, 0)], [], [])
        return linked(name, data)

    def collected(self, thing, data):
        return empty(thing.name, instance_type="COLLECTION", instance_collection=self.prototype(thing, data)[1])

    def scattered(self, thing, data):
        made = self.point_at_origin(thing.name)
        made.modifiers.new("Scatter", "NODES").node_group = scatter_tree(self.prototype(thing, data)[0])
        return made

    def emitted(self, thing, data):
        made = self.point_at_origin(thing.name)
        particles = made.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
        given = {"count": 1, "emit_from": "VERT", "frame_start": 0, "frame_end": 0, "physics_type": "NO"}
        given |= {"render_type": "OBJECT", "particle_size": 1, "normal_factor": 0, "use_rotation_instance": True}
        for name, value in (given | {"instance_object": self.prototype(thing, data)[0]}).items():
            setattr(particles, name, value)
        return made

    def aside(self, thing):
        """A metre from where it belongs."""
        mesh = replace(thing.mesh, positions=thing.mesh.positions - (1, 0, 0))
        return linked(thing.name, self.data(replace(thing, mesh=mesh)))

    def modified(self, thing, data=None):
        made = self.aside(thing)
        back = made.modifiers.new("Back", "DISPLACE")
        back.direction, back.mid_level, back.show_viewport = "X", 0, False
        made.modifiers.new("Viewport only", "ARRAY").show_render = False
        return made

    def posed(self, thing, data):
        made, rig = self.aside(thing), rigs.armature((("Bone", None, 0, 1),), f"{thing.name} rig")
        bone, rig.parent = rig.pose.bones["Bone"], made
        bone.location = np.array(bone.bone.matrix_local)[0, :3]
        made.vertex_groups.new(name="Bone").add(range(len(made.data.vertices)), 1, "REPLACE")
        made.modifiers.new("Pose", "ARMATURE").object = rig
        return made

    def curved(self, thing, data):
        """A curve object whose faces come from its modifier."""
        made, tree = (
            linked(thing.name, bpy.data.curves.new(thing.name, "CURVE")),
            scatter_tree(self.prototype(thing, data)[0]),
        )
        by_type = {node.type: node for node in tree.nodes}
        by_type["OBJECT_INFO"].inputs["As Instance"].default_value = False
        tree.links.new(by_type["OBJECT_INFO"].outputs["Geometry"], by_type["GROUP_OUTPUT"].inputs[0])
        made.modifiers.new("Faces", "NODES").node_group = tree
        return made


class Dressed(Tidy):
    """The same colours from other nodes, images and UV maps."""

    @staticmethod
    def uvs_of(thing):
        uv = thing.mesh.uvs["UVMap"]
        return {
            "pictured": {"map1": uv[..., ::-1] * 0.5, "細部": uv + (3, -2)},
            "cut": {"UVChannel_1": uv},
            "unlit": {},
            "bare": {},
            "metal": {"Palette": uv * 0 + (0.25, 0.5)},
        }.get(thing.look, {"UVMap": uv})

    def data(self, thing):
        made = super().data(replace(thing, mesh=replace(thing.mesh, uvs=self.uvs_of(thing))))
        if thing.look == "mixed":  # Beside slots that no face uses.
            made.materials[0] = None
            made.materials.append(self.worn("mixed"))
            made.materials.append(self.worn("plain"))
            made.polygons.foreach_set("material_index", [1] * len(made.polygons))
        return made

    def material(self, look):
        return getattr(self, look)()

    def pictured(self):
        """From a file, through a second UV map, into a group."""
        write_image(path := self.folder / "돌 stone.PNG", np.uint8(picture(False)[::-1] * 255 + 0.5))
        read = bpy.data.images.load(str(path))
        tree = bpy.data.node_groups.new("Stone", "ShaderNodeTree")
        tree.interface.new_socket("色", in_out="INPUT", socket_type="NodeSocketColor")
        tree.interface.new_socket("面", in_out="OUTPUT", socket_type="NodeSocketShader")
        inner = Nodes(tree)
        inner.add("NodeGroupOutput", inner.value("BsdfPrincipled", inner.value("NodeGroupInput")))

        def surface(nodes):
            return nodes.group(tree, nodes.value("TexImage", nodes.value("UVMap", uv_map="細部"), image=read))[0]

        return node_material(surface)

    def cut(self):
        read = image(picture(True, under=(1.0, 0.0, 1.0)), "cut")
        read.alpha_mode = "STRAIGHT"
        made = node_material(lambda nodes: self.textured(nodes, "cut", read))
        made.surface_render_method = "BLENDED"
        return made

    def metal(self):
        encoded = 1.055 * np.power(COLORS["metal"], 1 / 2.4) - 0.055
        read = image(np.array([[(*encoded, 1), (0, 1, 1, 1)]]), "palette")
        return node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("TexImage", image=read), 1.0))

    def mixed(self):
        """Two shaders whose mean is its colour, in a group in a group, with foreign names."""

        def grouped(fill):
            tree = bpy.data.node_groups.new("그룹", "ShaderNodeTree")
            tree.interface.new_socket("셰이더", in_out="OUTPUT", socket_type="NodeSocketShader")
            nodes = Nodes(tree)
            nodes.add("NodeGroupOutput", nodes.value("NodeReroute", fill(nodes)))
            for node in tree.nodes:
                node.name = "プリンシプル"
            return lambda outer: outer.group(tree)[0]

        def mix(nodes):
            ends = (tuple(np.add(COLORS["mixed"], side * np.array((0.1, -0.25, 0.2)))) for side in (1, -1))
            return nodes.value("MixShader", 0.5, *(nodes.value("BsdfPrincipled", each) for each in ends))

        return node_material(grouped(grouped(mix)))

    def unlit(self):
        return node_material(lambda nodes: nodes.value("Emission", COLORS["unlit"], 1.0))

    def plain(self):
        made = bpy.data.materials.new("plain")
        made.diffuse_color, made.roughness = (*COLORS["plain"], 1), 0.5
        if versions.uses_nodes(made):
            made.node_tree.nodes.clear()
        return made

    def bare(self):
        return None


class Distracted(Tidy):
    """Among hidden objects, another scene, a compositor, a view transform and a render border."""

    def __init__(self, *given, **more):
        super().__init__(*given, **more)
        scene, layer = bpy.context.scene, bpy.context.view_layer
        for root in self.roots.values():
            hidden = cube("Hidden", size=3)
            hidden.parent, hidden.hide_render = root, True
            for flag in ("hide_render", "exclude"):
                scene.collection.children.link(group := bpy.data.collections.new(flag))
                group.objects.link(block := bpy.data.objects.new("Left out", hidden.data))
                block.parent = root
                setattr(group if flag == "hide_render" else layer.layer_collection.children[group.name], flag, True)
        bpy.data.scenes.new("Other").collection.objects.link(bpy.data.objects.new("Elsewhere", hidden.data))
        for each in self.objects.values():
            each.hide_viewport = True
        scene.view_settings.view_transform, scene.view_settings.exposure = "False Color", 3
        scene.render.use_border, scene.render.border_max_x, scene.render.resolution_percentage = True, 0.3, 10
        layer.material_override = principled((0, 0, 1))
        if hasattr(scene, "compositing_node_group"):
            scene.compositing_node_group = bpy.data.node_groups.new("Empty", "CompositorNodeTree")
        else:
            scene.use_nodes = True
            scene.node_tree.links.clear()


class Exported(Dressed, Reordered, Untidy, Unapplied):
    """As from another program. Where it fails, its bases tell which of them is the cause."""


class Assembled(Distracted, Instanced, Doubled, Far):
    """As part of a level."""
