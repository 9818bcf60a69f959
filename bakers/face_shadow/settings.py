"""What the user can choose about a face's shadow map."""

from dataclasses import dataclass
from enum import StrEnum

from ...core.errors import InputError
from ...core.settings import Preset, Unit, setting
from ..common.characters.role_names import RoleNames

MOST_MASKS = 32
XYZ = ("x", "y", "z")


class Unwrap(StrEnum):
    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"


@dataclass(frozen=True)
class Settings(RoleNames):
    """A map of the light's angle at which each point of a face falls into shadow."""

    size: int = setting(1024, "For a head: the map's side. Masks keep theirs", least=32, most=4096, unit=Unit.PIXELS)
    smoothing: float = setting(
        16.0, "For a head: how far round it its normals are averaged", least=5.0, most=60.0, unit=Unit.DEGREES
    )
    nose: float = setting(1.0, "For a head: scales the height by which its nose casts a shadow", least=0.0, most=4.0)
    triangle: float = setting(1.0, "For a head: the size of the lit triangle on the far cheek", least=0.0, most=1.5)
    light_height: float = setting(
        25.0,
        "For a head: how high the light is that casts the nose's shadow",
        least=0.0,
        most=60.0,
        advanced=True,
        unit=Unit.DEGREES,
    )
    unwrap: Unwrap = setting(
        Unwrap.AUTO,
        "For a head: when to write the mesh with new UVs for the face; auto does where its own cannot hold the map",
        advanced=True,
    )
    uv_map: str = setting("", "The UV map that the map lies in. By default, the one that renders", advanced=True)
    mirror: bool = setting(True, "Let one map serve both sides, where the head and its UVs allow it", advanced=True)
    forward: tuple[float, ...] = setting(
        (0.0, 0.0, 0.0),
        "Where the face looks at rest, in Blender's axes; 0 0 0 finds that from the head, or takes -Y",
        least=-1.0,
        most=1.0,
        slots=XYZ,
        advanced=True,
    )
    up: tuple[float, ...] = setting(
        (0.0, 0.0, 1.0), "Where the top of the head points at rest", least=-1.0, most=1.0, slots=XYZ, advanced=True
    )
    angles: str = setting(
        "",
        "For masks: each one's degrees from the front, in order of name and with commas between. "
        "By default their names tell, or they span 0 to 180 evenly",
    )
    invert: bool = setting(False, "For masks: white is shadow")
    mirror_at: float = setting(
        0.0,
        "For masks with no head: the U of the face's middle; 0 takes 0.5, unless the sweep lies well off that",
        least=0.0,
        most=1.0,
        advanced=True,
        zero="Auto",
    )

    PRESETS = (
        Preset("Portrait", "The nose's shadow, and a triangle of light", {"nose": 1.0, "triangle": 1.0}),
        Preset("Plain", "One round edge, and nothing else", {"nose": 0.0, "triangle": 0.0, "smoothing": 30.0}),
        Preset("Sculpted", "An edge that follows the cheeks and the brow", {"smoothing": 8.0, "nose": 1.3}),
    )

    def __post_init__(self) -> None:
        (x, y, z), (a, b, c) = self.up, self.forward
        if not any(self.up):
            raise InputError("--up 0 0 0 is no direction. Give one such as 0 0 1.")
        if any(self.forward) and (x * a + y * b + z * c) ** 2 > 0.9 * (x * x + y * y + z * z) * (a * a + b * b + c * c):
            raise InputError("--forward lies along --up. Give two directions that are square to each other.")
        self.listed_angles()

    def listed_angles(self) -> list[float]:
        try:
            angles = [float(each) for each in self.angles.replace(",", " ").split()]
        except ValueError as error:
            raise InputError(f"--angles takes numbers, such as 0,45,90,135,180: got {self.angles!r}.") from error
        if not all(0 <= each <= 180 for each in angles):
            raise InputError(f"--angles run from 0, in front, to 180, behind: got {self.angles!r}.")
        return angles
