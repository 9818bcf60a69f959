"""The table of pieces. A game reads it, and so does the next bake, to give each piece the ID that it had."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.errors import InputError
from ...scene.digest import shape_digest
from ...scene.model import Model
from ...scene.pieces import MOST_IDS

NOWHERE = np.full(12, np.nan)
"""The transform of an entry that was written without one. It matches nothing."""


@dataclass(frozen=True, eq=False)
class Entry:
    """What a piece is known by. Transforms are the source file's own, whatever the target, origin and scale."""

    name: str
    mesh: str
    transform: Array
    family: str
    local: Array
    """For a numbered instance, its transform within the object that instances it."""
    id: int = 0
    copied_id: int = 0
    """Another piece's ID, which this one's property holds because it is a duplicate."""
    is_assigned: bool = False
    """Its object held an ID as a property."""


@dataclass(frozen=True)
class Ledger:
    next_id: int = 1
    entries: list[Entry] = field(default_factory=list)
    unused: list[list[int]] = field(default_factory=list)
    """The first and last of each run of IDs that a property's high ID made `next_id` skip."""
    retired: list[Entry] = field(default_factory=list)
    """The pieces that are gone. One that was only hidden for a bake gets its ID back."""


def entries_of(model: Model) -> list[Entry]:
    """The model's pieces, as yet without IDs."""
    shapes, entries = {mesh: shape_digest(mesh) for mesh in model.meshes()}, []
    for piece in model.pieces:
        parts = [model.parts[index] for index in piece.parts]
        parts.sort(key=lambda part: (shapes[part.mesh], part.matrix.tolist()))
        mesh, matrix = hashlib.sha256("".join(shapes[part.mesh] for part in parts).encode()), parts[0].matrix
        local = (np.linalg.pinv(piece.frame) @ matrix)[:3].ravel() if piece.family else NOWHERE
        entries.append(Entry(piece.name, mesh.hexdigest()[:16], matrix[:3].ravel(), piece.family, local))
    return entries


def to_document(ledger: Ledger, columns: list[dict[str, Any]]) -> dict[str, Any]:
    """`columns` has what else each entry's row holds."""
    lists = {"pieces": _rows(ledger.entries, columns), "retired": _rows(ledger.retired, [{}] * len(ledger.retired))}
    document = {"next_id": ledger.next_id, "unused": ledger.unused, **lists}
    return {key: value for key, value in document.items() if value or key == "pieces"}


def _rows(entries: list[Entry], columns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    rows = [
        {
            "id": entry.id,
            "name": entry.name,
            **more,
            "mesh": entry.mesh,
            "transform": _text(entry.transform),
            **({"family": entry.family, "local": _text(entry.local)} if entry.family else {}),
            **({"copied_id": entry.copied_id} if entry.copied_id else {}),
            **({"assigned": True} if entry.is_assigned else {}),
        }
        for entry, more in zip(entries, columns, strict=True)
    ]
    return sorted(rows, key=lambda row: (row["id"], row["name"]))


def from_document(document: Any) -> Ledger:
    """With none, an empty ledger. One that an edit or a merge damaged is refused, since a guess could reuse IDs."""
    if document is None:
        return Ledger()
    try:
        entries = [_entry(row) for row in _of_type(document["pieces"], list)]
        retired = [_entry(row) for row in _of_type(document.get("retired", []), list)]
        next_id = _whole(document["next_id"], 1, MOST_IDS + 1)
        unused = [[_whole(first, 1), _whole(last, 1)] for first, last in document.get("unused", ())]
    except (KeyError, TypeError, ValueError) as error:
        raise _damaged(f"it lacks {error}" if isinstance(error, KeyError) else str(error)) from error
    ids = [each.id for each in (*entries, *retired) if each.id]
    for what, values in (("ID", ids), ("name", [each.name for each in entries])):
        for value, count in Counter(values).most_common(1):
            if count > 1:
                raise _damaged(f"{count} pieces have the {what} {value!r}")
    return Ledger(max(next_id, max(ids, default=0) + 1), entries, unused, retired)


def _entry(row: Any) -> Entry:
    name = _of_type(_of_type(row, dict)["name"], str)
    mesh, family = (_of_type(row.get(key, ""), str) for key in ("mesh", "family"))
    transform, local = (
        np.array(_of_type(row[key], str).split(), float).reshape(12) if key in row else NOWHERE
        for key in ("transform", "local")
    )
    ids = _whole(row["id"], 0), _whole(row.get("copied_id", 0), 0)
    return Entry(name, mesh, transform, family, local, *ids, is_assigned=row.get("assigned") is True)


def _of_type(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is out of place")
    return value


def _whole(value: Any, least: int, most: int = MOST_IDS) -> int:
    if not least <= _of_type(value, int) <= most:
        raise ValueError(f"{value} is no ID")
    return value


def _damaged(cause: str) -> InputError:
    return InputError(f"The ledger of IDs is damaged: {cause}. Restore it; without it, pieces would get new IDs.")


def _text(transform: Array) -> str:
    """One line, where a list would take twelve."""
    return " ".join(f"{value:.10g}" for value in (transform.round(5) + 0.0).tolist())
