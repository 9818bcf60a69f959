"""The settings that say which parts of a character are its face, its hair and its eyes."""

from dataclasses import dataclass

from ....core.settings import setting

HOW = "objects or materials, with commas between, or none. By default, their names tell"


@dataclass(frozen=True)
class RoleNames:
    face_parts: str = setting("", f"The face's {HOW}", advanced=True)
    hair_parts: str = setting("", f"The hair's {HOW}", advanced=True)
    eye_parts: str = setting("", f"The eyes' {HOW}", advanced=True)
    line_parts: str = setting("", f"The lashes', brows' and mouth's {HOW}", advanced=True)
