"""A small toon character of balls and cards, whose shapes and colours a test knows exactly. It faces -Y."""

from dataclasses import replace

import bpy
import numpy as np
from build import image, linked, node_material, principled

from bakehouse import api
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.mesh import Mesh, halved
from bakehouse.core.texture import from_srgb
from bakehouse.scene import meshes

HEAD, RADIUS = np.array([0.0, 0.0, 1.0]), 0.3
SKIN, HAIR, GOLD = (0.9, 0.6, 0.5), (0.3, 0.1, 0.6), (0.9, 0.6, 0.2)
RED, GREEN = (0.8, 0.1, 0.1), (0.1, 0.6, 0.2)
"""The coat's left and right, in sRGB."""
EYE, EYE_RADII = np.array([0.11, -0.305, 0.96]), (0.07, 0.09)
FRINGE = (-0.08, 0.08), -0.33, (1.0, 1.25)
"""A card: its ends in X, its Y, and its ends in Z."""
TINY = {"size": 128, "matcap_size": 16, "outline_size": 32}


def placed(name, mesh, material):
    data = meshes.to_blender(mesh, name)
    data.materials.append(material)
    return linked(name, data)


def ball(name, center, radius, material, lowest=-90.0, detail=16):
    mesh = sphere_mesh(radius, detail, detail // 2, lowest)
    return placed(name, replace(mesh, positions=mesh.positions + center), material)


def card(name, xs, y, zs, material):
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    points, triangles = np.array([(xs[u], y, zs[v]) for u, v in corners], float), halved(np.arange(4)[None])
    return placed(name, Mesh(points, triangles, {"UVMap": corners[triangles].astype(float)}), material)


def named(name, material):
    material.name = name
    return material


def pictured(name, colors):
    picture = image(np.insert(np.array(colors, float), 3, 1, axis=2) if np.shape(colors)[2] == 3 else colors, name)

    def surface(nodes):
        read = nodes.add("TexImage", image=picture)
        lit = nodes.add("BsdfPrincipled", read.outputs[0], 0.0, 0.7)
        if np.shape(colors)[2] == 4:
            nodes.feed(lit.inputs["Alpha"], read.outputs[1])
        return lit.outputs[0]

    return node_material(surface, name)


def iris(size=32):
    """Blue in white, with a black pupil."""
    reach = np.hypot(*(np.indices((size, size)) + 0.5) / size * 2 - 1)[..., None]
    return np.where(reach < 0.25, 0.0, np.where(reach < 0.7, (0.1, 0.3, 0.8), 1.0))


def doll():
    """Its objects by name. Every one has the whole square for its UVs."""
    hair, eyes = named("Locks", principled(HAIR)), pictured("Iris", iris())
    coat = pictured("Coat", np.broadcast_to(np.repeat([RED, GREEN], 64, axis=0), (128, 128, 3)))
    made = [
        ball("Face", HEAD, RADIUS, named("Skin", principled(SKIN, roughness=0.8))),
        ball("Hair", HEAD, 1.08 * RADIUS, hair, lowest=15.0),
        card("Fringe", *FRINGE, hair),
        ball("Body", (0, 0, 0.36), 0.36, coat, detail=12),
        ball("Bell", (0.42, -0.15, 0.4), 0.13, named("Gold", principled(GOLD, 1.0, 0.3)), detail=8),
    ]
    for name, x in (("Eye.L", EYE[0]), ("Eye.R", -EYE[0])):
        across, up = np.outer(EYE_RADII, (-1, 1))
        made.append(card(name, x + across, EYE[1], EYE[2] + up, eyes))
    return {each.name: each for each in made}


def baked(kind, folder, **settings):
    """Of all the meshes in the scene, about the world's origin."""
    objects = [each for each in bpy.context.scene.objects if each.type == "MESH" and not each.hide_render]
    small = TINY | ({"face_size": 64} if kind == "toon" else {})
    return api.bake(kind, objects, out=folder, **{"origin": "world", "name": kind, **small, **settings})


def linear(srgb):
    return from_srgb(np.array(srgb))
