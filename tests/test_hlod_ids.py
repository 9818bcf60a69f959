"""What is a piece, and how it keeps its ID from one bake to the next."""

import json

import bpy
import numpy as np
import pytest
from build import empty, linked
from buildings import duplicate, instance, points, prefab, row, scattered, slab

from bakehouse.bakers.hlod.ids import assign_ids, identified, matched
from bakehouse.bakers.hlod.ledger import NOWHERE, Entry, Ledger, from_document, to_document
from bakehouse.core.errors import InputError
from bakehouse.core.placement import Placement
from bakehouse.scene.digest import model_digest
from bakehouse.scene.extract import extract
from bakehouse.scene.model import Piece
from bakehouse.scene.scratch import scratch_data
from bakehouse.scene.selection import pick_objects


def with_model(use, *names):
    with scratch_data():
        return use(extract(bpy.context.scene, pick_objects(bpy.context.scene, names), Placement(), as_pieces=True))


def as_saved(ledger):
    return json.loads(json.dumps(to_document(ledger, [{}] * len(ledger.entries))))


class Bakes:
    """The part of a bake that gives IDs. Each call gives them by name, and keeps the ledger for the next."""

    document = None

    def __call__(self, *names):
        self.document = as_saved(with_model(lambda model: identified(model, from_document(self.document)), *names))
        return {each["name"]: each["id"] for each in self.document["pieces"]}

    def by_x(self):
        self()
        return {round(float(each["transform"].split()[3])): each["id"] for each in self.document["pieces"]}

    def assign(self):
        return with_model(lambda model: assign_ids(model, self.document))


@pytest.fixture
def bake():
    return Bakes()


def delete(*objects):
    bpy.data.batch_remove(objects)


def test_ids_do_not_depend_on_the_order_of_objects(bake):
    walls = row("C", "A", "B")
    assert bake() == {"A": 1, "B": 2, "C": 3}
    delete(*walls)
    row("B", "C", "A")
    assert Bakes()() == {"A": 1, "B": 2, "C": 3}


def test_ids_outlast_edits_and_a_removed_one_never_returns(bake):
    moved, renamed, _, removed = row("A", "B", "C", "D")
    bake()
    moved.location.y, renamed.name = 5, "Z"
    delete(removed)
    linked("0", slab(), location=(9, 0, 0))
    assert bake() == {"A": 1, "Z": 2, "C": 3, "0": 5}
    delete(bpy.data.objects["0"])
    bake()
    linked("D", slab(), location=(4, 0, 0))
    assert bake()["D"] == 6 and bake.document["next_id"] == 7


def test_a_piece_that_was_hidden_for_a_bake_gets_its_id_back(bake):
    _, wall = row("A", "B")
    bake()
    wall.hide_render = True
    assert bake() == bake() == {"A": 1}
    wall.hide_render = False
    assert bake() == {"A": 1, "B": 2} and "retired" not in bake.document


def test_names_that_were_shifted_along_are_refused(bake):
    _, second, third = row("A", "B", "C")
    bake()
    third.name, second.name = "X", "C"
    with pytest.raises(InputError, match="'C' and 'X' each stand where"):
        bake()


def test_a_renamed_piece_is_known_by_mesh_and_transform_together(bake):
    nudged, reshaped, turned = row("A", "B", "C")
    bake()
    nudged.name, nudged.location.x = "X", 1e-5
    reshaped.name, reshaped.data = "Y", slab(height=3)
    turned.name, turned.rotation_euler.z = "Z", 1
    assert bake() == {"X": 1, "Y": 4, "Z": 5}


def test_the_property_comes_before_the_name_and_the_name_before_the_place(bake):
    first, second, third = row("A", "B", "C")
    bake()
    first.location, second.location = (1, 0, 0), (0, 0, 0)
    assert bake() == {"A": 1, "B": 2, "C": 3}
    third["bakehouse_id"] = 1
    assert bake() == {"C": 1, "B": 2, "A": 4}


@pytest.mark.parametrize("doubled", ["before", "after"])
def test_an_ambiguous_match_is_refused_by_name(bake, doubled):
    (wall,) = row("Old")
    twin = duplicate(wall, "Old twin", (0, 0, 0)) if doubled == "before" else None
    bake()
    wall.name = "New"
    delete(twin) if twin else duplicate(wall, "New twin", (0, 0, 0))
    with pytest.raises(InputError, match=r"'New'.* cannot be told apart .*'Old'") as error:
        bake()
    assert "twin'" in str(error.value)


def test_assigned_ids_are_the_ledgers_and_need_none_afterwards(bake):
    first, second, third = row("A", "B", "C")
    bake()
    delete(first)
    assert bake.assign() == (2, 2) and (second["bakehouse_id"], third["bakehouse_id"]) == (2, 3)
    second.name, second.location.y, second.data = "Other", 7, slab(height=1)
    linked("New", slab(), location=(9, 0, 0))
    assert bake() == Bakes()() == {"Other": 2, "C": 3, "New": 4}


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_duplicate_copies_the_property_but_not_the_id(bake, has_ledger):
    (wall,) = row("Wall.007")
    bake.assign()
    if has_ledger:
        bake()
        del wall["bakehouse_id_owner"]
    copy = duplicate(wall, "Wall.001", (1, 0, 0))
    assert bake() == {"Wall.007": 1, "Wall.001": 2}
    delete(wall)
    assert bake() == {"Wall.001": 2}
    duplicate(copy, "Wall.002", (2, 0, 0))
    assert bake() == {"Wall.001": 2, "Wall.002": 3}
    bake.assign()
    assert copy["bakehouse_id"] == 2


def test_once_ids_are_assigned_a_name_alone_does_not_take_one(bake):
    stripped, deleted = row("A", "B")
    bake.assign()
    bake()
    delete(deleted)
    del stripped["bakehouse_id"]
    linked("B", slab(), location=(9, 0, 0))
    assert bake() == {"A": 1, "B": 3}


def test_a_duplicate_that_takes_a_deleted_pieces_name_is_new(bake):
    kept, deleted = row("A", "B")
    bake.assign()
    bake()
    delete(deleted)
    duplicate(kept, "B", (1, 0, 0))
    assert bake() == {"A": 1, "B": 3}


@pytest.mark.parametrize("has_ledger", [True, False])
def test_one_id_typed_into_two_pieces_is_refused(bake, has_ledger):
    walls = row("A", "B")
    if has_ledger:
        bake()
    for wall in walls:
        wall["bakehouse_id"] = 1
    with pytest.raises(InputError, match="'A' and 'B' have the same bakehouse_id, 1"):
        bake()


@pytest.mark.parametrize("value", [-1, 65536, 2.5, "7", True, [1, 2], float("nan")])
def test_a_property_that_is_no_id_is_refused(bake, value):
    row("A")[0]["bakehouse_id"] = value
    with pytest.raises(InputError, match=r"'A' has .* as its bakehouse_id"):
        bake()


def test_the_highest_id_leaves_the_others_usable_once(bake):
    high, low = row("High", "Low")
    high["bakehouse_id"] = 65535
    assert bake() == {"High": 65535, "Low": 1}
    delete(high, low)
    linked("New", slab(), location=(9, 0, 0))
    assert bake() == {"New": 2} and bake.document["unused"] == [[3, 65534]]
    del bake.document["unused"]
    linked("One too many", slab(), location=(5, 0, 0))
    with pytest.raises(InputError, match="0 of 65,535 IDs left for 1 new"):
        bake()


def test_pieces_can_be_fixed_or_joined(bake):
    ground, on_ground, frame, door, left, right, knob = row("Ground", "On", "Frame", "Door", "Left", "Right", "Knob")
    ground["bakehouse_id"], on_ground.parent = 0, ground
    frame["bakehouse_piece"], door.parent, door["bakehouse_id"] = True, frame, 40
    left["bakehouse_piece"] = right["bakehouse_piece"] = "Gate"
    knob["bakehouse_piece"] = on_ground
    assert bake() == {"Ground": 0, "Frame": 1, "Gate": 2, "On": 3}
    bake.assign()
    assert left["bakehouse_id"] == right["bakehouse_id"] == 2
    left["bakehouse_id"] = 9
    with pytest.raises(InputError, match="'Gate' have different values of bakehouse_id: 2, 9"):
        bake()


def test_collection_instances_are_named_by_their_path(bake):
    (wall,), (post, beam) = row("Wall"), row("Post", "Beam")
    wall["bakehouse_id"], post["bakehouse_id"] = 77, 0
    panel = prefab("Panel", wall)
    north, south = instance("North", panel), instance("South", panel, location=(0, 3, 0))
    room = prefab("Room", post, beam, north, south)
    instance("Lone", panel, location=(9, 0, 0))
    upper, whole = instance("Upper", room, location=(0, 0, 3)), instance("Whole", room)
    whole["bakehouse_piece"] = True
    ids = {"Lone": 1, "Upper/Beam": 2, "Upper/North/Wall": 3, "Upper/Post": 0, "Upper/South/Wall": 4, "Whole": 5}
    assert bake() == ids
    assert bake.assign() == (2, 6) and "bakehouse_id" not in upper and wall["bakehouse_id"] == 77
    room.objects.unlink(north)
    upper.location.z = 6
    del ids["Upper/North/Wall"]
    assert bake() == ids


def test_numbered_instances_keep_their_ids_when_the_numbers_shift(bake):
    (post,) = row("Post")
    prefab("Kit", post)
    fence = scattered("Fence", post, [(x, 0, 0) for x in (3, 0, 2, 1, 4)])
    assert bake.by_x() == {0: 1, 1: 2, 2: 3, 3: 4, 4: 5}
    # The owner moves by just one gap, so each post stands where another did.
    fence.location.x, fence.data = 1, points([(x, 0, 0) for x in (3, 2, 1, 4)])
    assert bake.by_x() == {2: 2, 3: 3, 4: 4, 5: 5}
    fence.data = points([(x, 0, 0) for x in (3, 2, 8, 4)])
    assert bake.by_x() == {3: 3, 4: 4, 5: 5, 9: 2}
    # The first is deleted, and a new one takes its number while the others change theirs.
    fence.data = points([(x, 0, 0) for x in (20, 8, 2, 4)])
    assert bake.by_x() == {3: 3, 5: 5, 9: 2, 21: 6}
    fence.name = "Railing"
    assert bake.by_x() == {3: 3, 5: 5, 9: 2, 21: 6}
    assert bake.assign() == (0, 4)
    # With one fewer and all of them moved, no number can be trusted.
    fence.data = points([(x, 1, 0) for x in (8, 2, 4)])
    assert bake.by_x() == {3: 7, 5: 8, 9: 9}


def test_instances_in_one_place_are_no_ambiguity_while_nothing_changes(bake):
    (post,) = row("Post")
    scattered("Fence", post, [(0, 0, 0)] * 2)
    assert bake() == bake() == {"Fence/Post#0.0": 1, "Fence/Post#1.0": 2, "Post": 3}


def test_hidden_objects_curves_and_odd_names_are_pieces_by_their_own_names(bake):
    hidden, _, shrunk = row("Hidden", '벽 <"1">', "Shrunk")
    hidden.hide_render, shrunk.scale = True, (0, 0, 0)
    linked("Sign", bpy.data.curves.new("Sign", "FONT")).data.body = "A"
    assert bake("Hidden", '벽 <"1">', "Shrunk", "Sign") == {"Hidden": 1, "Sign": 2, '벽 <"1">': 3}


def test_the_finest_lod_that_there_is_is_the_piece(bake):
    linked("Roof_LOD1", slab())
    linked("Roof_LOD2", slab())
    assert bake() == {"Roof_LOD1": 1}


def test_names_and_marks_make_a_bake_stale():
    (wall,), digests = row("A"), set()
    root = empty()
    for change in (
        lambda: None,
        lambda: setattr(wall, "name", "B"),
        lambda: wall.__setitem__("bakehouse_id", 3),
        lambda: linked("B_LOD1", slab(height=2.1)),
        lambda: (setattr(wall, "parent", root), root.__setitem__("bakehouse_piece", True)),
    ):
        change()
        digests.add(with_model(model_digest))
    assert len(digests) == 5


def test_a_ledger_needs_only_ids_and_names(bake):
    row("A", "B")
    bake.document = {"next_id": 3, "pieces": [{"id": 9, "name": "B", "bounds": []}, {"id": 2, "name": "Gone"}]}
    assert bake() == {"B": 9, "A": 10}


@pytest.mark.parametrize(
    "document",
    [
        [],
        {"pieces": []},
        {"next_id": "2", "pieces": []},
        {"next_id": 2, "pieces": [3]},
        {"next_id": 2, "pieces": [{"id": 70000, "name": "A"}]},
        {"next_id": 2, "pieces": [{"id": 1, "name": "A", "transform": "1 2"}]},
        {"next_id": 2, "pieces": [{"id": 1, "name": "A"}, {"id": 1, "name": "B"}]},
        {"next_id": 2, "pieces": [], "unused": [1]},
    ],
)
def test_a_damaged_ledger_is_refused(document):
    with pytest.raises(InputError, match="ledger of IDs is damaged"):
        from_document(document)


@pytest.mark.parametrize("seed", range(5))
def test_over_many_edits_an_id_means_one_piece_for_ever(seed):
    """The test knows which piece is which. Each changes its name or its place, and some are duplicates of others."""
    random, fresh, ledger = np.random.default_rng(seed), iter(range(10**6)), Ledger()
    things, given = {}, {}
    for _ in range(25):
        sources, before = [], dict(things)
        for key in list(things):
            edit = random.choice(["none", "name", "place", "delete", "assign", "copy"], p=[0.5] + [0.1] * 5)
            if edit == "delete":
                del things[key]
            elif edit == "assign":
                things[key] |= {"claim": given[key], "as": things[key]["name"]}
            elif edit == "copy":
                things[next(fresh)] = things[key] | {"name": next(fresh), "place": next(fresh)}
                sources.append(things[key]["claim"])
            elif edit != "none":
                things[key][edit] = next(fresh)
        # A new duplicate of an ID whose owner was just deleted could be that owner, renamed and moved. That is refused.
        things |= {key: it for key, it in before.items() if key not in things and given[key] in sources}
        things |= {next(fresh): {"name": next(fresh), "place": next(fresh), "claim": None, "as": ""} for _ in range(3)}
        keys = random.permutation(list(things)).tolist()
        shown = [things[key] for key in keys]
        pieces = [Piece(str(it["name"]), (), "", np.eye(4), it["claim"], str(it["as"]), ()) for it in shown]
        entries = [Entry(str(it["name"]), "mesh", np.full(12, float(it["place"])), "", NOWHERE) for it in shown]
        ledger = matched(pieces, entries, from_document(as_saved(ledger)))
        for key, entry in zip(keys, ledger.entries, strict=True):
            assert given.setdefault(key, entry.id) == entry.id
        assert len(set(given.values())) == len(given)
