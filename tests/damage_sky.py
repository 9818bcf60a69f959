"""Skies for the damage tests."""

from damage_cases import Case
from skies import SMALL, sky_file

SPARED = {
    "record frame_?: swapped channels": "it is one axis, which a swap of the other two leaves as it is",
}
CASES = {
    "sky": Case(
        "sky",
        lambda folder, target: sky_file(folder / "source"),
        SMALL | {"walls": (2, 3, 4, 5, 1, 1.5)},
        SPARED,
        for_fbx="record *",
    )
}
