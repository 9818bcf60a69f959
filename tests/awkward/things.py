"""Small scenes as plain arrays, with no symmetry. `stages` puts them into Blender."""

from dataclasses import dataclass, replace

import numpy as np
from generated_trees import generated_tree

from bakehouse.core.arrays import normalized
from bakehouse.core.domes import sphere_mesh
from bakehouse.core.mesh import Mesh, area_vectors, halved


@dataclass(frozen=True)
class Thing:
    """One object."""

    name: str
    mesh: Mesh
    """About its own origin, with UVs and custom normals. Things that share one can be linked duplicates."""
    look: str
    place: tuple = (0.0, 0.0, 0.0)
    role: str = ""
    """The further input that it belongs to."""
    travel: tuple | None = None
    """How far it moves from the first frame to the last."""
    is_bound: bool = False
    """Bones deform it."""


def dressed(points, triangles, uvs, normals=None):
    """With vertex colours, and normals that lean, so that nothing but custom normals gives them."""
    mesh = Mesh(np.asarray(points, float), triangles, {"UVMap": np.float32(uvs)}, normals)
    paint = np.insert(0.5 + 0.3 * np.sin(mesh.positions @ [[2, 0, 1], [1, 3, 0], [0, 1, 2]] + (0, 2, 4)), 3, 1, axis=1)
    normals = normalized(mesh.corner_normals() + (0.1, -0.05, 0.08))
    return replace(mesh, normals=normals, colors={"Paint": np.float32(paint[triangles])})


def blob(radii, detail=8, lowest=-90.0, lean=0.15):
    ball = sphere_mesh(1.0, detail, detail // 2, lowest)
    shear = np.array([[1, lean / 3, lean], [lean, 1, 0], [lean / 2, lean, 1]])
    return dressed(ball.positions @ shear * radii, ball.triangles, ball.uvs["UVMap"])


def post(radius, height):
    """Flat sides and five-sided caps, which can be n-gons."""
    turns = np.array([0.1, 1.5, 2.6, 3.9, 5.0])
    points = np.array([(radius * np.cos(turn), radius * np.sin(turn), z) for z in (0, height) for turn in turns])
    sides = halved(np.array([(at, (at + 1) % 5, 5 + (at + 1) % 5, 5 + at) for at in range(5)]))
    cap = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 4)])
    triangles = np.vstack([sides, cap[:, ::-1], cap + 5])
    flat = np.repeat(normalized(area_vectors(points[triangles]))[:, None], 3, axis=1)
    uvs = 0.35 + points[:, :2] / radius * 0.3 + points[:, 2:] / height * 0.3
    # Its colours are linear too, so that no other triangles of an n-gon give others.
    paint = np.column_stack([uvs, uvs[:, 0] * 0 + 0.3, np.ones(len(uvs))])
    return replace(dressed(points, triangles, uvs[triangles], flat), colors={"Paint": np.float32(paint[triangles])})


def sheet(place, across, along):
    """`place` takes U and V, and gives X, Y and Z."""
    u, v = (np.indices((across + 1, along + 1)) / np.reshape((across, along), (2, 1, 1))).reshape(2, -1)
    first = np.arange(len(u)).reshape(across + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = halved(first + np.array([0, along + 1, along + 2, 1]))
    return dressed(np.column_stack(np.broadcast_arrays(*place(u, v))), triangles, np.column_stack([u, v])[triangles])


def joined(pieces):
    starts = np.cumsum([0, *(len(each.positions) for each in pieces[:-1])])
    triangles = np.vstack([each.triangles + start for each, start in zip(pieces, starts, strict=True)])
    uvs = np.vstack([each.uvs["UVMap"] for each in pieces])
    return dressed(np.vstack([each.positions for each in pieces]), triangles, uvs)


def cairn(role="", size=1.0, at=(0, 0, 0), travel=None):
    """Six stones of six looks, two of which share a mesh."""
    pebble = blob(np.multiply((0.3, 0.24, 0.2), size))
    stones = (
        ("Boulder", blob(np.multiply((0.9, 0.6, 0.55), size), 10), "pictured", (0.1, 0.05, 0.62)),
        ("Cap", blob(np.multiply((0.45, 0.35, 0.3), size)), "metal", (0.3, 0.1, 1.3)),
        ("Chip", pebble, "mixed", (-0.75, 0.35, 0.3)),
        ("Copy", pebble, "mixed", (0.7, -0.55, 0.33)),
        ("Pebble", blob(np.multiply((0.33, 0.3, 0.26), size)), "unlit", (-0.3, -0.6, 0.35)),
        ("Post", post(0.25 * size, 1.1 * size), "plain", (0.85, 0.6, 0.03)),
        ("Wedge", blob(np.multiply((0.3, 0.2, 0.3), size)), "bare", (-0.4, 0.1, 1.15)),
    )
    return [
        Thing(role.title() + name, mesh, look, np.multiply(place, size) + at, role, travel)
        for name, mesh, look, place in stones
    ]


def tree():
    """Its trunk, branches, twigs and three groups of cut-out leaves are objects of their own."""
    grown = generated_tree(1, (3, 6, 45))
    levels = grown.levels[grown.of_triangle]
    groups = np.where(levels < 3, levels, 3 + grown.of_triangle % 3)
    things = []
    names = {"Trunk": "pictured", "Branches": "metal", "Twigs": "mixed"} | {f"Leaves{at}": "cut" for at in range(3)}
    for group, (name, look) in enumerate(names.items()):
        part = grown.mesh.picked(np.flatnonzero(groups == group))
        things.append(Thing(name, dressed(part.positions, part.triangles, next(iter(part.uvs.values()))), look))
    return things


def lawn():
    """Five tufts of ten blades, and a copy of one."""
    random = np.random.default_rng(0)

    def blade(x, y, turn, height):
        def place(u, v):
            side, ahead = (u - 0.5) * 0.04, 0.15 * v**2
            return (
                x + side * np.cos(turn) - ahead * np.sin(turn),
                y + side * np.sin(turn) + ahead * np.cos(turn),
                v * height,
            )

        return sheet(place, 1, 3)

    spans = (-0.3, -0.3, 0, 0.3), (0.3, 0.3, 7, 0.5)
    tufts = [joined([blade(*each) for each in random.uniform(*spans, (10, 4))]) for _ in range(5)]
    looks, places = (
        ("pictured", "cut", "metal", "mixed", "plain", "pictured"),
        random.uniform(-1, 1, (6, 3)) * (1, 1, 0),
    )
    return [Thing(f"Tuft{at}", tufts[at % 5], looks[at], places[at]) for at in range(6)]


def land(role="", side=10.0, height=1.0, lift=0.0):
    """A hill off the middle, with its edges under Z = 0."""

    def place(u, v):
        hill = 1.6 * np.exp(-((u - 0.56) ** 2 + 1.4 * (v - 0.45) ** 2) * 9) - 0.6 + 0.1 * np.sin(9 * u) * np.cos(7 * v)
        return (u - 0.47) * side, (v - 0.52) * side * 0.8, hill * height + lift

    return [Thing("Land", sheet(place, 10, 9), "pictured", role=role)]


def pond(role):
    return [Thing("Pond", sheet(lambda u, v: (u * 8.7 - 4.2, v * 6.3 - 3.3, 0.0), 2, 2), "plain", role=role)]


def doll(role=""):
    """It faces -Y. The bells are not bound to its bones."""

    def card(name, x, y, z, width, height, look):
        mesh = sheet(lambda u, v: ((u - 0.5) * width, 0.0, (v - 0.5) * height), 1, 1)
        return Thing(name, mesh, look, (x, y, z), is_bound=True)

    bell = blob((0.12, 0.1, 0.13), 6)
    things = [
        Thing("Bell", bell, "metal", (0.45, -0.15, 0.4)),
        Thing("Bell2", bell, "metal", (-0.4, 0.2, 0.25)),
        Thing("Body", blob((0.33, 0.27, 0.38), 10), "pictured", (0, 0, 0.37), is_bound=True),
        card("Eye.L", 0.11, -0.31, 0.96, 0.13, 0.16, "cut"),
        card("Eye.R", -0.11, -0.31, 0.96, 0.13, 0.16, "cut"),
        Thing("Face", blob((0.3, 0.3, 0.3), 12, lean=0.0), "plain", (0, 0, 1), is_bound=True),
        Thing("Hair", blob((0.33, 0.34, 0.35), 10, 15.0, lean=0.03), "mixed", (0, 0, 1), is_bound=True),
    ]
    return [replace(each, role=role, is_bound=each.is_bound and not role) for each in things]


def mapped(thing, matrix):
    """A 3x3 matrix applied to it about the world's origin. A mirror leaves its faces facing out."""
    mesh = applied(thing.mesh, matrix)
    travel = None if thing.travel is None else matrix @ thing.travel
    return replace(thing, mesh=mesh, place=matrix @ thing.place, travel=travel)


def applied(mesh, matrix):
    turned = replace(
        mesh, positions=mesh.positions @ matrix.T, normals=normalized(mesh.normals @ np.linalg.inv(matrix))
    )
    return at_corners(turned, np.s_[:, ::-1]) if np.linalg.det(matrix) < 0 else turned


def at_corners(mesh, index):
    """Its triangles or their corners, picked or in another order."""
    uvs, colors = ({name: each[index] for name, each in layers.items()} for layers in (mesh.uvs, mesh.colors))
    return Mesh(mesh.positions, mesh.triangles[index], uvs, mesh.normals[index], colors)
