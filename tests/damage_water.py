"""The sea and the shore."""

from damage_cases import Case
from waters import SEA, SHORE, cove, land


def oblong(*_):
    terrain = land(cove, cells=10)
    terrain.scale.y = 0.7
    return terrain


SQUARE = {f"record {name}: swapped channels": "it is a square" for name in ("*_cell", "*_grid", "grid_extent")}
CASES = {
    "ocean": Case(
        "ocean",
        lambda *_: None,
        SEA | {"caustics": True, "direction": 25, "wind": 16},
        SQUARE
        | {"record sea_zero: wrong unit": "it is 0 in an EXR", "heights to_column: swapped *": "those two are 0"},
        for_fbx="[dm]* *",
    ),
    "shore": Case(
        "shore",
        oblong,
        SHORE | {"size": 32, "sea_level": 0.2},
        {"record maps_zero: wrong unit": "it is 0 in an EXR"},
        for_fbx="[cm]* *",
    ),
}
