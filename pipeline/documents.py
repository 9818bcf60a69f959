"""JSON files: bake.json, ledgers, and the tables of a bake."""

import json
import math
import stat
from pathlib import Path
from typing import Any

from ..core.errors import InputError

LARGEST_JSON = 256 << 20
"""A ledger of the most pieces has a tenth of that."""


def json_bytes(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def read_document(path: Path) -> Any:
    """Any JSON file of a bake, or a ledger."""
    try:
        if (status := path.stat()).st_size > LARGEST_JSON or not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} cannot be read: it is not a file of at most {LARGEST_JSON >> 20} MB.")
        return json.loads(path.read_bytes(), parse_float=_finite, parse_constant=_finite)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not whole JSON ({error}). Restore the damaged file, or finish merging it."
        ) from error


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text:.40} is not a number")
    return number
