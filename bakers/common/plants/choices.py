"""What settings can say about a plant. Cheap to import, as declarations are."""

from enum import StrEnum


class Hierarchy(StrEnum):
    AUTO = "auto"
    OBJECTS = "objects"
    FLAT = "flat"
