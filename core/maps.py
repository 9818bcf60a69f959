"""The source of an image baker: the maps of one material."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from .arrays import Array
from .baked import Earlier
from .errors import InputError
from .file_hash import file_hash
from .images import image_size, read_image
from .map_names import Purpose, assign_roles, is_image, purpose_of, without_thumbnail
from .texture import Content, green_flipped


@dataclass(frozen=True)
class Map:
    name: str
    """Its file's or its image's, for messages."""
    size: tuple[int, int]
    """Width and height, known without decoding."""
    digest: str
    decode: Callable[[], Array]
    purpose: Purpose
    is_picture: bool = False
    """It holds colour, whatever its role."""

    @cached_property
    def pixels(self) -> Array:
        """(Rows from the top, columns, 1 to 4 channels), in the file's own type. Normals have green up."""
        pixels = self.decode()
        if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
            raise InputError(f"{self.name} has values that are not numbers. Fill those texels.")
        return green_flipped(pixels) if self.purpose.green_down and pixels.shape[2] > 2 else pixels

    @property
    def content(self) -> Content:
        """A float file's colour is linear, which makes it plain values."""
        if self.purpose.role == "normal" and self.pixels.shape[2] > 2:
            return Content.TANGENT_NORMAL
        is_color = self.purpose.role == "color" or self.is_picture
        return Content.COLOR if is_color and self.pixels.dtype.kind != "f" else Content.DATA


@dataclass(frozen=True)
class Maps:
    by_role: dict[str, Map]
    """`color`, `normal`, `roughness`, `metallic`, `ao`, `height`, or else a stem, which is the user's text."""
    earlier: Earlier | None = None

    @property
    def digest(self) -> str:
        items = [(role, each.digest, each.purpose.green_down) for role, each in self.by_role.items()]
        return hashlib.sha256(repr((items, self.earlier and self.earlier.baked.shader)).encode()).hexdigest()


def file_map(path: Path, purpose: Purpose | None = None) -> Map:
    return Map(path.name, image_size(path), file_hash(path), lambda: read_image(path), purpose or purpose_of(path.name))


def file_maps(paths: Sequence[Path]) -> Maps:
    """From image files, and folders of them."""
    files = [file for path in paths for file in (_images_in(path) if path.is_dir() else [path])]
    return as_set([file_map(file) for file in dict.fromkeys(files)])


def as_set(maps: Sequence[Map]) -> Maps:
    """Where no map is named as the colour, a lone one with no role is taken for it, as a photograph would be."""
    unnamed = [each for each in maps if not each.purpose.role]
    has_color = any(each.purpose.role == "color" or each.is_picture for each in maps)
    if len(unnamed) == 1 and not has_color:
        maps = [replace(each, is_picture=True) if each is unnamed[0] else each for each in maps]
    roles = assign_roles([each.name for each in maps], [each.purpose for each in maps])
    return Maps({role: maps[index] for role, index in roles.items()})


def _images_in(folder: Path) -> list[Path]:
    """Hidden files, such as macOS's `._` twins, are no images."""
    names = sorted(path.name for path in folder.iterdir() if is_image(path.name) and not path.name.startswith("."))
    if not names:
        raise InputError(f"{folder} holds no images. Give a folder with the maps of one material.")
    return [folder / name for name in without_thumbnail(names)]
