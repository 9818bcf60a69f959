"""How far two bakes may differ, and why. The names are those of `Comparison.gaps`."""

from fnmatch import fnmatchcase
from math import inf

USUAL = 0.01
"""A mean difference, as a share of the largest value or of the mesh's size."""

# Each row has patterns for subjects and for gaps, then the bound and its reason.
FITTED = "a fit picks among shapes that are nearly as good, so the last bits decide"
ALWAYS = (
    ("last-lod|hlod|shadow-proxy", "* shape|*color map|*mask map", 0.035, FITTED),
    ("last-lod|hlod", "* normals|*normal map", 0.35, FITTED),
    ("shadow-proxy", "mesh normals", inf, "a card casts the same shadow either way round"),
    ("lod-mask", "record thin_*", 0.03, "they are measured at random points"),
    ("wind-volume*", "lookup *", 0.02, "what moves is followed by random points"),
    ("fracture of shards", "shards document", 0.1, "it counts vertices, which splits and doubles change"),
    ("light-probes", "probes texels", 0.05, "few samples leave noise"),
    ("lightmap|light-probes", "* light map|lookup *", 0.025, "few samples leave noise"),
    ("capsules", "proxy normals", 0.03, "a capsule's mesh may be turned about its axis"),
)
BY_STAGE = {
    "Exported": (
        ("impostor", "mask texels", 0.02, "what is unlit has no roughness to keep"),
        ("toon*", "mesh outline_normal", 0.05, "it is stored in the frames of the first UVs, which are others"),
        ("toon*", "mesh outline_mask", 0.02, "it is averaged over corners, and there are more"),
        ("toon|toon-maps", "legend *|mesh parts map|ramp texels", inf, "a rainbow has no one set of main colours"),
    ),
    "Assembled": (("light-probes", "volumes texels", inf, "it holds places in the world"),),
    "TurnedAndMirrored": (
        ("*", "* texels", inf, "they are read by the lookups, and by the check"),
        ("*", "record *_corner|record *_extent|record *_size|record *_cell|record *_grid", inf, "X and Y swap"),
        ("cone-step", "record stretch|record tile_metres|record steps", inf, "X and Y swap"),
        ("light-probes|capsules|fracture", "* document", inf, "it lists along X and Y, or in a bone's own axes"),
        ("impostor", "mesh shape|record alpha_scales_*", 0.15, "its card and its frames do not turn"),
        ("lod-mask|foliage", "* random", inf, "it is drawn by place"),
        ("grass-cluster", "mesh shape|mesh pivot|record *", 0.05, "clumps, which pull at blades, are drawn by place"),
        ("grass-cluster", "mesh *", inf, "clumps are drawn by place"),
        ("fracture", "* shape", 0.05, "the impact and the cells do not turn"),
        ("fracture", "mesh *|bones *", inf, "the impact and the cells do not turn"),
        ("wind-field|wind-volume*|trail", "mesh *", inf, "the leaves, vanes and blades that show it do not turn"),
        ("wind-field|flow-map", "lookup *Wind|lookup *UVs|lookup *Weights", inf, "noise does not turn"),
        ("height-map", "lookup *Blend", 0.02, "its grain does not turn"),
        ("toon|face-shadow*", "mesh face map|record face_mirror", inf, "left and right change places"),
    ),
}


def excesses(subject, stage, gaps):
    """The gaps that are too wide. For each, the first row that matches gives the bound."""

    def matches(name, patterns):
        return any(fnmatchcase(name, each) for each in patterns.split("|"))

    rows = [row for row in (*BY_STAGE.get(stage.__name__, ()), *ALWAYS) if matches(subject, row[0])]
    bounds = {name: next((row[2] for row in rows if matches(name, row[1])), USUAL) for name in gaps}
    return {name: round(gap, 3) for name, gap in gaps.items() if gap > bounds[name]}
