"""What the user can choose about a character's outline."""

from dataclasses import dataclass

from ....core.settings import Unit, setting
from .role_names import RoleNames


@dataclass(frozen=True)
class OutlineSettings(RoleNames):
    outline_width: float = setting(
        3.0, "The line's width at first, in pixels of a picture 1080 high", least=0.0, most=50.0, unit=Unit.PIXELS
    )
    feature_width: float = setting(
        0.0, "The share of the width that is left at the eyes and the mouth", least=0.0, most=1.0, unit=Unit.SHARE
    )
    tip_width: float = setting(
        0.15, "The share of the width that is left at the tips of the hair", least=0.0, most=1.0, unit=Unit.SHARE
    )
    feature_reach: float = setting(
        0.0,
        "How far from the eyes and the mouth the line is whole again, in metres. 0 follows their size",
        least=0.0,
        most=100.0,
        advanced=True,
        unit=Unit.METRES,
        zero="Auto",
    )
    tip_reach: float = setting(
        0.0,
        "How far from a tip the line is whole again, in metres. 0 follows the hair's size",
        least=0.0,
        most=100.0,
        advanced=True,
        unit=Unit.METRES,
        zero="Auto",
    )
    outline_tangents: bool = setting(
        True,
        "In a .glb, seal hard edges that bend through their tangents, unless their material has a normal map",
        advanced=True,
    )
    painted_width: str = setting(
        "", "A vertex group or an attribute that multiplies the width, on the objects that have it", advanced=True
    )
