"""Damage cases of height maps and flow maps."""

from damage_cases import Case
from grounds import QUICK_GROUND, brook, curve, terrain, tinted

from bakehouse import api


class River(Case):
    """Its further inputs are objects."""

    def baked(self, folder, target):
        stream, inputs = brook()
        return api.bake(self.kind, stream, out=folder, target=target, **self.settings, **inputs)


CASES = {
    "height map": Case("height-map", lambda *_: terrain(cells=12, material=tinted()), QUICK_GROUND | {"size": 32}),
    "flow map of a river": River("flow-map", None, {"size": 32, "pattern_size": 64}, for_fbx="[mr]e*"),
    "flow map of a sky": Case(
        "flow-map",
        lambda *_: curve([(-9, 3, 5), (9, 8, 5)]),
        {"size": 16, "shape": "dome", "direction": 70.0, "pattern_size": 64},
        {"record bounds_extent: swapped*": "a dome's map is square"},
        for_fbx="[mr]e*",
    ),
}
