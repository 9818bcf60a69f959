"""Face maps: from a head whose UVs serve, from one that is unwrapped, and from masks."""

import numpy as np
from damage_cases import Case
from faces import even_uvs, head, painted, uneven_uvs, write_masks

SMALL = {"size": 32, "forward": (0, -1, 0)}
CASES = {
    "face from masks": Case(
        "face-shadow",
        lambda folder, target: write_masks(
            folder / "masks", {each: painted(each, 32) ^ np.eye(32, k=each - 70, dtype=bool) for each in (20, 70, 130)}
        ),
        {},
    ),
    "face unwrapped": Case(
        "face-shadow", lambda *_: head(rows=8, uvs=lambda *at: 3 * even_uvs(*at)), SMALL, for_fbx="mesh *"
    ),
    "face of two sides": Case("face-shadow", lambda *_: head(rows=8, uvs=uneven_uvs), SMALL),
}
