"""Where the face lies in the map: in its own UVs if they can hold one, and whether those are symmetric."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Array, normalized
from ...core.errors import InputError
from ...core.settings import unknown
from ...core.tangents import uv_areas
from .axes import NO_MIRROR, Mirror
from .head import Head
from .scan import Scan, bearings_of, scan_of
from .settings import Settings, Unwrap
from .texels import Texels

TRIAL_SIZE, MOST_LAYERS = 512, 4
ASTRAY, MOST_ASTRAY = 0.06, 0.01
"""In half widths of the head: how far a point may be from the one that its texel stands for; and for what share."""
UNEVEN_UV, UNEVEN_SKIN = 0.005, 0.03
"""How far a point's twin may be from its mirror image: as a share of the face's UVs, and in half widths."""
FRONT_SPREAD = 100.0
"""The new UVs give three quarters of their width to this many degrees on either side."""


@dataclass(frozen=True)
class Layout:
    head: Head
    scan: Scan
    uvs: Array
    """At the face's corners."""
    is_first: bool
    """They are the mesh's first UVs, so the map serves the user's own mesh as it is."""
    is_new: bool = False

    def texels(self, rows: int, columns: int) -> Texels:
        return Texels(self.uvs, self._ranks, rows, columns)

    @cached_property
    def _ranks(self) -> Array:
        """The outermost triangle has a texel, but never one that reaches across the map round a pole."""
        corners = self.head.corners
        is_seen = np.isin(np.arange(len(corners)), self.scan.triangle[self.scan.is_front])
        is_torn = self.is_new & (np.ptp(self.uvs[..., 0], axis=1) > 0.45)
        return np.tanh(np.linalg.norm(corners.mean(axis=1), axis=1) / 4) + is_seen - 2 * is_torn

    def fault(self) -> str:
        """Why these UVs cannot hold a map, if they cannot."""
        front = self.scan.is_front
        uvs = self.scan.between(self.uvs)[front]
        if np.mean((abs(uvs - 0.5) > 0.501).any(axis=1)) > MOST_ASTRAY:
            return "reach outside 0-1"
        if abs(uv_areas(self.uvs)).sum() > MOST_LAYERS:
            return "lie on top of each other"
        texels = self.texels(TRIAL_SIZE, TRIAL_SIZE)
        meant = texels.between(self.head.corners, texels.index_of(uvs))
        if np.mean(np.linalg.norm(meant - self.scan.points[front], axis=1) > ASTRAY) > MOST_ASTRAY:
            return "overlap or are too small, as mirrored halves and a palette's are"
        return ""

    def mirror(self) -> Mirror:
        """The line that takes each point's UV to its twin's, if the head and its UVs have one."""
        front, uvs = self.scan.is_front, self.scan.between(self.uvs) * (1, -1) + (0, 1)
        both, radii = front & front[:, ::-1], np.linalg.norm(self.scan.points, axis=-1)
        if both.sum() < 0.98 * front.sum() or np.quantile(abs(radii - radii[:, ::-1])[both], 0.997) > UNEVEN_SKIN:
            return NO_MIRROR
        if self.is_new:
            return Mirror(1.0, 0.0, 0.5)
        own, twin = uvs[both], uvs[:, ::-1][both]
        across = np.linalg.eigh((own - twin).T @ (own - twin))[1][:, 1]
        across = normalized(np.round(across * np.sign(across[np.argmax(abs(across))]), 3))
        offset = float(np.round(np.median((own + twin) @ across) / 2, 4))
        missed = np.linalg.norm(own - 2 * (own @ across - offset)[:, None] * across - twin, axis=1)
        is_even = np.quantile(missed, 0.99) < UNEVEN_UV * np.ptp(own, axis=0).max()
        return Mirror(float(across[0]), float(across[1]), offset) if is_even else NO_MIRROR

    def unwrapped(self) -> "Layout":
        return Layout(self.head, self.scan, round_head(self.head.corners), is_first=False, is_new=True)


def layout_of(head: Head, settings: Settings, is_painted: bool) -> Layout:
    """Masks that are painted lie in the face's own UVs, so those must do."""
    scan, layers = scan_of(head.corners), head.whole.uvs
    if scan.is_front.sum() < 20:
        raise InputError("almost nothing of its face is in front. Check --forward and --face-parts.")
    if settings.unwrap == Unwrap.ALWAYS and not is_painted:
        return Layout(head, scan, np.empty(0), False).unwrapped()
    if settings.uv_map and settings.uv_map not in layers:
        raise unknown("UV map", settings.uv_map, layers)
    name = settings.uv_map or next(iter(layers), "")
    if not name or not layers[name][head.chosen].any():
        mend = "Give the head that the masks were painted on." if is_painted else "Unwrap it, or add --unwrap always."
        raise InputError(f"its face has no UVs. {mend}")
    own = Layout(head, scan, layers[name][head.chosen], name == next(iter(layers)))
    if not (fault := own.fault()):
        return own
    if is_painted or settings.uv_map or settings.unwrap == Unwrap.NEVER:
        mend = "Choose others with --uv-map" if is_painted else "Add --unwrap always"
        raise InputError(f"its face's UVs {name!r} {fault}, so they cannot hold a shadow. {mend}, or unwrap it anew.")
    return own.unwrapped()


def round_head(corners: Array) -> Array:
    """By bearing and height, with the seam behind. A triangle across it stays whole, on its middle's side."""
    (bearing, height), middle = bearings_of(corners), bearings_of(corners.mean(axis=1, keepdims=True))[0]
    bearing = np.where(abs(height) > 89, middle, middle + (bearing - middle + 180) % 360 - 180)
    return np.stack([0.5 + 0.5 * np.tanh(bearing / FRONT_SPREAD), 0.5 + height / 184], axis=-1)
