"""Gives each piece the ID that it had, and a new piece one that no piece has ever had.

Saved games hold these IDs, so where the evidence could mean two things, it refuses and does not guess.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.raster import runs
from ...scene.model import Model, Piece
from ...scene.pieces import ID, MOST_IDS, write_id
from .ledger import Entry, Ledger, entries_of, from_document

NEAR, FLOAT_NOISE = 1e-3, 1e-6
"""Transforms are the same within this distance, and this share of their size."""
SAME_PIECE = attrgetter("mesh"), attrgetter("transform")
MIXER = np.sqrt(np.arange(2, 14) + 0.5) % 1
"""Weights that turn a transform into one number to sort by, which a grid of pieces does not repeat."""


def identified(model: Model, earlier: Ledger) -> Ledger:
    """The new ledger, whose entries are in the order of the model's pieces."""
    return matched(model.pieces, entries_of(model), earlier)


def assign_ids(model: Model, document: Any) -> tuple[int, int]:
    """Write the IDs that a bake would give into the user's objects. Gives how many pieces took theirs, of how many."""
    entries = identified(model, from_document(document)).entries
    writable = [
        (piece, entry.id)
        for piece, entry in zip(model.pieces, entries, strict=True)
        if piece.holders and all(holder.is_editable for holder in piece.holders)
    ]
    for piece, number in writable:
        write_id(piece, number)
    return len(writable), len(entries)


def matched(pieces: Sequence[Piece], present: Sequence[Entry], earlier: Ledger) -> Ledger:
    matching = _Matching(dict(zip(present, pieces, strict=True)), earlier)
    matching.by_property()
    matching.by_key(lambda each: None if each.family else each.name)
    matching.refuse_shifted_names()
    # Deleting one numbered instance renumbers the rest, so for those, the place counts for more than the name.
    matching.by_place(attrgetter("name"), attrgetter("local"))
    matching.by_place(attrgetter("family"), attrgetter("local"))
    matching.by_place(attrgetter("name"), attrgetter("transform"))
    matching.by_place(*SAME_PIECE)
    matching.by_return()
    renumbered = matching.renumbered_families()
    matching.by_key(lambda each: None if each.family in renumbered else each.name)
    return matching.ledger()


class _Matching:
    """Each step pairs some of the pieces that have no ID yet with the earlier entries that are left."""

    def __init__(self, pieces: dict[Entry, Piece], earlier: Ledger) -> None:
        self.pieces, self.earlier = pieces, earlier
        self.by_id = {each.id: each for each in earlier.entries if each.id}
        self.by_name = {each.name: each for each in self.by_id.values()}
        self.ids = {each: 0 for each, piece in pieces.items() if piece.claim == 0}
        self.duplicates: dict[Entry, int] = {}

    def by_property(self) -> None:
        claimants = _grouped((each for each, piece in self.pieces.items() if piece.claim), self._claim)
        recorded = _grouped(self.by_id.values(), attrgetter("copied_id"))
        for number, rivals in claimants.items():
            copies = _recognised(rivals, recorded.get(number, []))
            owner = self._owner(number, rivals, copies) if len(rivals) > 1 or copies else rivals[0]
            for each in rivals:
                if each is owner:
                    self.ids[each] = number
                    continue
                self.duplicates[each] = number
                if each in copies and copies[each].id not in claimants:
                    self.ids[each] = copies[each].id

    def by_key(self, key: Callable[[Entry], str | None]) -> None:
        """A piece that had the property would still have it, so a namesake without one is another object."""
        waiting, left = self._open()
        known = {key(each): each.id for each in left if not each.is_assigned}
        self.ids |= {each: known[name] for each in waiting if (name := key(each)) and name in known}

    def by_place(self, key: Callable[[Entry], str], place: Callable[[Entry], Array]) -> None:
        pairs = _in_one_place(*self._open(), key, place)
        for side in (0, 1):
            for rivals in _grouped(pairs, lambda pair, side=side: pair[side]).values():
                if len(rivals) > 1:
                    now, before = ({pair[each] for pair in rivals} for each in (0, 1))
                    raise InputError(
                        f"{_names(now)} cannot be told apart as the last bake's {_names(before)}: mesh and place are "
                        f"the same.\nBring back the old name, move one of them, or set {ID}."
                    )
        self.ids |= {now: before.id for now, before in pairs}

    def refuse_shifted_names(self) -> None:
        """After a batch rename, pieces that never moved bear each other's names."""
        waiting, left = self._open()
        if not (waiting and left):
            return
        named = {number: each for each, number in self.ids.items() if not each.family and self._claim(each) is None}
        pairs = _in_one_place([*waiting, *named.values()], list(self.by_id.values()), *SAME_PIECE)
        unmoved, gone = {now for now, before in pairs if now.name == before.name}, set(left)
        was_here = {now: before for now, before in pairs if now not in unmoved and not now.family}
        for start in waiting:
            chain = [start]
            while (before := was_here.pop(chain[-1], None)) and before.id in named:
                chain.append(named[before.id])
            if len(chain) > 1 and before in gone:
                raise InputError(
                    f"{_names(chain)} each stand where the last bake had another name, so either they were renamed "
                    f"or they changed places.\nUndo that and press Assign IDs first, or set their {ID}."
                )

    def by_return(self) -> None:
        """Only the very same piece: Blender soon gives a deleted one's name to another."""
        taken = set(self.ids.values())
        retired = [each for each in self.earlier.retired if each.id not in taken]
        waiting, _ = self._open()
        for now, before in _in_one_place(waiting, retired, lambda it: it.mesh + (it.family or it.name), SAME_PIECE[1]):
            if now not in self.ids and before.id not in taken:
                self.ids[now] = before.id
                taken.add(before.id)

    def renumbered_families(self) -> set[str]:
        """Those whose count has changed, or in which a matched instance has another number."""
        counts = Counter(each.family for each in self.pieces)
        counts.subtract(each.family for each in self.earlier.entries)
        kept = ((each, self.by_id.get(number)) for each, number in self.ids.items() if each.family)
        shifted = {now.family for now, before in kept if before and before.name != now.name}
        return shifted | {family for family, change in counts.items() if change}

    def ledger(self) -> Ledger:
        """New pieces are numbered by name, and instances by place, so the order of objects plays no part."""
        new = [each for each in self.pieces if each not in self.ids]
        new.sort(key=lambda each: (each.family or each.name, np.nan_to_num(each.local).round(3).tolist(), each.name))
        is_free = np.arange(MOST_IDS + 1) >= self.earlier.next_id
        for first, last in self.earlier.unused:
            is_free[first : last + 1] = True
        is_free[[0, *self.by_id, *self.ids.values(), *(each.id for each in self.earlier.retired)]] = False
        # Gaps below a property's ID come last. Were the ledger lost, they would be the IDs of removed pieces.
        next_id, free = max(self.earlier.next_id, max(self.ids.values(), default=0) + 1), np.flatnonzero(is_free)
        given = np.concatenate([free[free >= next_id], free[free < next_id]])[: len(new)]
        if len(given) < len(new):
            raise InputError(
                f"Its ledger has {len(given):,} of {MOST_IDS:,} IDs left for {len(new):,} new pieces, since none is "
                "given twice. Split the collection, and bake the new pieces under another name."
            )
        is_free[given] = False
        next_id = max(next_id, int(given.max(initial=0)) + 1)
        edges = np.flatnonzero(np.diff(is_free[:next_id], prepend=False, append=False)).reshape(-1, 2)
        ids = self.ids | dict(zip(new, given.tolist(), strict=True))
        entries = [
            replace(each, id=ids[each], copied_id=self.duplicates.get(each, 0), is_assigned=bool(self._claim(each)))
            for each in self.pieces
        ]
        live = set(ids.values())
        retired = [each for each in (*self.by_id.values(), *self.earlier.retired) if each.id not in live]
        return Ledger(next_id, entries, (edges - (0, 1)).tolist(), retired)

    def _claim(self, entry: Entry) -> int | None:
        return self.pieces[entry].claim

    def _open(self) -> tuple[list[Entry], list[Entry]]:
        """A duplicate is new, even if Blender has given it the name of a piece that was deleted."""
        taken = set(self.ids.values())
        waiting = [each for each in self.pieces if each not in self.ids and each not in self.duplicates]
        return waiting, [each for each in self.by_id.values() if each.id not in taken]

    def _owner(self, number: int, rivals: list[Entry], copies: dict[Entry, Entry]) -> Entry | None:
        """Which of the pieces that hold one ID it belongs to. Duplicating an object copies its properties."""
        before = [self.by_id[number]] if number in self.by_id else []
        unknown = [each for each in rivals if each not in copies]
        found = list(_recognised(unknown, before)) or [
            each for each in rivals if self.pieces[each].claimed_as == each.name
        ]
        # One that had an ID of its own, and does not show that it is a duplicate, was given this one on purpose.
        is_meant = any(
            each not in found and each.name in self.by_name and self.pieces[each].claimed_as in ("", each.name)
            for each in unknown
        )
        if len(found) == 1 and not is_meant:
            return found[0]
        if not found and copies and not (unknown and before):
            return None  # The original was deleted, and its ID goes with it.
        raise InputError(
            f"{_names(rivals)} have the same {ID}, {number}, and nothing shows whose it is. "
            "Delete that property from all but one of them."
        )


def _recognised(now: list[Entry], before: list[Entry]) -> dict[Entry, Entry]:
    """Those that are plainly one of the earlier entries: by name, or else by mesh and transform."""
    by_name = {each.name: each for each in before}
    found = {each: by_name.pop(each.name) for each in now if each.name in by_name}
    rest = [each for each in now if each not in found]
    pairs = _in_one_place(rest, list(by_name.values()), *SAME_PIECE)
    alone = (rivals[0] for rivals in _grouped(pairs, lambda pair: pair[1]).values() if len(rivals) == 1)
    return found | dict(alone)


def _in_one_place(
    now: list[Entry], before: list[Entry], key: Callable[[Entry], str], place: Callable[[Entry], Array]
) -> list[tuple[Entry, Entry]]:
    """Every pair with the same key and the same transform."""
    if not (now and before):
        return []
    codes = {name: code for code, name in enumerate(dict.fromkeys(map(key, (*now, *before))))}
    (new, new_codes), (old, old_codes) = (
        (np.array(list(map(place, side))), np.array([codes[key(each)] for each in side])) for side in (now, before)
    )
    slack = NEAR + FLOAT_NOISE * np.abs(new)
    wanted, held, reach = new @ MIXER + new_codes, old @ MIXER + old_codes, slack @ MIXER
    order = np.argsort(held)[: np.isfinite(held).sum()]
    first, end = np.searchsorted(held[order], wanted - reach), np.searchsorted(held[order], wanted + reach, "right")
    which, at = runs(first, end - first)
    other = order[at]
    is_same = (np.abs(new[which] - old[other]) <= slack[which]).all(axis=1) & (new_codes[which] == old_codes[other])
    return [(now[one], before[two]) for one, two in zip(which[is_same], other[is_same], strict=True)]


def _grouped(items: Iterable[Any], key: Callable[[Any], Any]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _names(entries: Iterable[Entry]) -> str:
    names = sorted(repr(each.name) for each in entries)
    names = [*names[:5], f"{len(names) - 5} more"] if len(names) > 6 else names
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
