"""What the names of masks say of their order and their angles."""

import re

import numpy as np

from ...core.map_names import stem_of

NUMBER = re.compile(r"(\d+(?:\.\d+)?)")


def in_order(names: list[str]) -> list[int]:
    """Their indices, so that 9 comes before 10, and -10 before -9."""
    parts = _parts(names)
    return sorted(range(len(names)), key=lambda at: parts[at])


def named_degrees(names: list[str]) -> list[float]:
    """The number in which the names differ, unless that only counts them."""
    for numbers in zip(*(each[-2::-2] for each in _parts(names)), strict=False):
        degrees = [float(each) for each in numbers]
        is_spread = 45 <= max(map(abs, degrees)) <= 180 and np.ptp(degrees) > 2 * len(names)
        if len(set(degrees)) == len(names) and is_spread:
            return degrees
    return []


def _parts(names: list[str]) -> list[list[str | float]]:
    """Text and numbers by turns. A hyphen is a minus where another name has a number above 0 without it."""
    split = [NUMBER.split(stem_of(name).casefold().replace("\N{MINUS SIGN}", "-")) for name in names]
    leads = {(at, each[at - 1].removesuffix("+")) for each in split for at in range(1, len(each), 2) if float(each[at])}

    def signed(texts: list[str]) -> list[str | float]:
        parts: list[str | float] = []
        for at in range(1, len(texts), 2):
            lead, number = texts[at - 1].removesuffix("+"), float(texts[at])
            is_negative = lead.endswith("-") and (at, lead[:-1]) in leads
            parts += [lead[:-1], 0 - number] if is_negative else [lead, number]
        return [*parts, texts[-1]]

    return list(map(signed, split))
