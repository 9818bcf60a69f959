"""Images as users save and name them, as the source of a bake."""

import os
import struct
import subprocess
import sys
import zlib

import bpy
import numpy as np
import pytest
from build import cube, image, node_material

from bakehouse.core import oiio
from bakehouse.core.errors import InputError
from bakehouse.core.images import read_image, suffix_for, write_image
from bakehouse.core.map_names import Purpose, purpose_of
from bakehouse.core.maps import file_maps
from bakehouse.core.texture import Content, to_floats
from bakehouse.scene.material_maps import image_maps, material_maps

BYTES = np.random.default_rng(0).integers(0, 256, (6, 10, 4), np.uint8)


def saved(path, pixels=BYTES[..., :3], **attributes):
    library = oiio.library()
    kind = {"float16": "half", "float32": "float"}.get(pixels.dtype.name, pixels.dtype.name)
    spec = library.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], kind)
    for name, value in {"oiio:UnassociatedAlpha": 1, **attributes}.items():
        spec.attribute(name, value)
    file = library.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(np.ascontiguousarray(pixels)) and file.close()
    return path


def png_by_hand(path, width, height, color_type, rows, *chunks):
    header = (b"IHDR", struct.pack(">IIBBBBB", width, height, 8, color_type, 0, 0, 0))
    data = (b"IDAT", zlib.compress(b"".join(b"\0" + bytes(row) for row in rows)))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
            for kind, body in (header, *chunks, data, (b"IEND", b""))
        )
    )
    return path


def test_the_same_values_however_they_are_saved(tmp_path):
    grey = BYTES[..., :1]
    gamma, palette = (b"gAMA", struct.pack(">I", 45455)), (b"PLTE", bytes(np.repeat(np.uint8(range(255, -1, -1)), 3)))
    paths = [
        *(saved(tmp_path / f"grey.{suffix}", grey) for suffix in ("png", "TGA", "tif")),
        *(saved(tmp_path / f"alpha.{suffix}", BYTES) for suffix in ("png", "tga", "tiff")),
        *(saved(tmp_path / f"deep.{suffix}", grey * np.uint16(257)) for suffix in ("png", "tif")),
        *(saved(tmp_path / f"float.{suffix}", grey / np.float32(255)) for suffix in ("exr", "tif")),
        png_by_hand(tmp_path / "gamma.png", 10, 6, 6, BYTES.reshape(6, -1), gamma),
        png_by_hand(tmp_path / "palette.png", 10, 6, 3, 255 - grey[..., 0], palette),
    ]
    for path in paths:
        np.testing.assert_allclose(to_floats(read_image(path))[..., :1], grey / 255, atol=1e-6, err_msg=path.name)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float16, np.float32])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_files_keep_their_type_and_their_values(tmp_path, kind, channels):
    pixels = BYTES[..., :channels].astype(kind)
    write_image(path := tmp_path / f"map{suffix_for(pixels)}", pixels)
    read = read_image(path)
    assert read.dtype == kind and np.array_equal(read, pixels)


def test_a_build_that_prints_its_debugging_notes_writes_an_exr_in_silence(tmp_path):
    script = (
        "import numpy, pathlib; from bakehouse.core.images import write_image\n"
        "write_image(pathlib.Path('map.exr'), numpy.zeros((2, 2, 1), 'f2'))"
    )
    environment = os.environ | {"OPENIMAGEIO_DEBUG": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    assert b"capDate" not in done.stderr


@pytest.mark.parametrize(
    ("name", "purpose"),
    [
        ("mossy_brick_diff_1k.jpg", Purpose("color")),
        ("Metal032_2K-JPG_Color.JPG", Purpose("color")),
        ("Wall_BaseColor.png", Purpose("color")),
        ("albedo.jpg", Purpose("color")),
        ("mud_01_nor_gl_1k.exr", Purpose("normal")),
        ("mud_01_nor_dx_4K.exr", Purpose("normal", green_down=True)),
        ("Rock041_2K_NormalDX.jpg", Purpose("normal", green_down=True)),
        ("Rock041_2K_NormalGL.jpg", Purpose("normal")),
        ("Wall_Normal_DirectX.png", Purpose("normal", green_down=True)),
        ("Wall_Normal_OpenGL.png", Purpose("normal")),
        ("Rock_AmbientOcclusion.jpg", Purpose("ao")),
        ("벽돌 disp 16bit.tif", Purpose("height")),
        ("HeightMap_1024x1024.png", Purpose("height")),
        ("Metal_Metalness.png", Purpose("metallic")),
        ("metal_plate_02.png", Purpose("")),
        ("rough_plaster.png", Purpose("")),
    ],
)
def test_names_say_what_a_map_is_for(name, purpose):
    assert purpose_of(name) == purpose


def test_a_librarys_folder_is_one_set(tmp_path):
    for name in ("Rock1_2K_Color", "Rock1_2K_NormalDX", "Rock1_2K_Opacity", "Rock1", "Rock1_PREVIEW"):
        saved(tmp_path / f"{name}.png")
    (tmp_path / "._Rock1_2K_Color.png").write_bytes(b"a twin from macOS")
    maps = file_maps([tmp_path]).by_role
    assert {role: each.content for role, each in maps.items()} == {
        "color": Content.COLOR,
        "normal": Content.TANGENT_NORMAL,
        "Rock1_2K_Opacity": Content.DATA,
    }
    assert np.array_equal(maps["normal"].pixels[..., 1], 255 - BYTES[..., 1])
    saved(tmp_path / "Rock1_2K_NormalGL.png")
    assert file_maps([tmp_path]).by_role["normal"].name == "Rock1_2K_NormalGL.png"
    saved(tmp_path / "Moss_albedo.png")
    with pytest.raises(InputError, match=r"Moss_albedo\.png and Rock1_2K_Color\.png are both the color map"):
        file_maps([tmp_path])


def test_unusable_images_are_named(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    for suffix in ("png", "jpg", "tga", "exr"):
        path = saved(tmp_path / f"cut.{suffix}", noise)
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        with pytest.raises(InputError, match=f"cut.{suffix} cannot be read"):
            read_image(path)
    with pytest.raises(InputError, match=r"20000x3, and the limit is 16384"):
        file_maps([png_by_hand(tmp_path / "wide.png", 20_000, 3, 0, [])])
    with pytest.raises(InputError, match="not numbers"):
        _ = file_maps([saved(tmp_path / "nan.exr", np.full((2, 2, 1), np.nan, np.float32))]).by_role["nan"].pixels


def test_a_materials_images_get_roles_from_their_names_or_their_wiring(tmp_path):
    on_disk = bpy.data.images.load(str(saved(tmp_path / "stone_ao.png")))
    photo, bumps = image(BYTES / 255, "Photo"), image(BYTES[::-1] / 255, "Sculpt", is_data=True)

    def surface(nodes):
        color, shade, height = (nodes.value("TexImage", image=each) for each in (photo, on_disk, bumps))
        lit = nodes.add("BsdfPrincipled", nodes.vector("MULTIPLY", color, shade), None, color)
        bump = nodes.add("Bump")
        nodes.feed(bump.inputs["Height"], height)
        nodes.feed(lit.inputs["Normal"], bump.outputs[0])
        return lit.outputs[0]

    maps = material_maps(cube(material=node_material(surface)).active_material, "EEVEE").by_role
    assert {role: each.name for role, each in maps.items()} == {
        "ao": "stone_ao.png",
        "color": "Photo",
        "height": "Sculpt",
    }
    assert np.array_equal(maps["height"].pixels, BYTES) and np.array_equal(maps["color"].pixels, BYTES[::-1])


def test_unsaved_paint_counts():
    painted = image(BYTES / 255, "Paint")
    before = image_maps(painted).digest
    painted.pixels[0] = 1.0
    assert image_maps(painted).by_role["Paint"].pixels[-1, 0, 0] == 255
    assert image_maps(painted).digest != before
