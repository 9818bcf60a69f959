# Made by Bakehouse.
"""Imports bakes of the `unreal` target into the Unreal Editor, with the settings that each bake.json records.

Put it into the project's Content/Python folder, and run this in the editor's Python console:

    import bakehouse_import
    bakehouse_import.import_bakes("D:/Game/baked", "/Game/Bakes")

It was written from the Python API of Unreal Engine 5.6, and has not been run in Unreal.
"""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import unreal

Settings = dict[str, Any]


def import_bakes(folder: str, destination: str = "/Game/Bakes") -> list[Any]:
    """Every `unreal` bake at or below a folder, each into `destination/NAME`. Gives the assets."""
    found = {
        path.parent: json.loads(path.read_text("utf-8"))
        for path in sorted(Path(folder).rglob("bake.json"))
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    }
    bakes = {path: record for path, record in found.items() if record.get("target") == "unreal"}
    if not bakes:
        raise ValueError(f"{folder} holds no bake for Unreal. Bake with --target unreal.")
    taken: dict[str, Path] = {}
    for path, record in bakes.items():
        if record["format"] != 1:
            raise ValueError(f"{path} has format {record['format']}. Update bakehouse_import.py.")
        name = _asset_name(record["name"])
        if (other := taken.setdefault(name.lower(), path)) != path:
            raise ValueError(f"{other} and {path} would both become {name}. Rename one, or import them one by one.")
    return [asset for path, record in bakes.items() for asset in _import_bake(path, record, destination)]


def _import_bake(folder: Path, record: Settings, destination: str) -> list[Any]:
    """Textures come first, so that a mesh's material finds them."""
    name, assets = _asset_name(record["name"]), []
    for role, file in sorted(record["files"].items(), key=lambda each: each[1]["path"].endswith(".fbx")):
        path, settings, package = folder / file["path"], file["import"], f"{destination.rstrip('/')}/{name}"
        if path.suffix == ".ush":
            _copy_shader(path, f"{name}_{role}".removesuffix("_shader"))
        elif path.suffix in (".png", ".exr"):
            assets += _imported(path, package, {})
            _set_texture(assets[-1], settings, path)
        elif path.suffix == ".fbx":
            # Naming the factory keeps the import from Interchange, which has options of its own.
            made = _imported(path, package, {"factory": unreal.FbxFactory(), "options": _fbx_options(settings)})
            for mesh in made:
                if isinstance(mesh, unreal.StaticMesh):
                    _set_mesh(mesh, settings)
                elif isinstance(mesh, unreal.SkeletalMesh):
                    _set_skinned_mesh(mesh, settings)
            assets += made
    for asset in assets:
        unreal.EditorAssetLibrary.save_loaded_asset(asset, only_if_is_dirty=False)
    return assets


def _asset_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)


def _set(target: Any, **properties: Any) -> Any:
    target.set_editor_properties(properties)
    return target


def _imported(path: Path, package: str, more: Settings) -> list[Any]:
    task = _set(
        unreal.AssetImportTask(),
        filename=str(path),
        destination_path=package,
        destination_name=_asset_name(path.stem),
        automated=True,
        replace_existing=True,
        replace_existing_settings=True,
        **more,
    )
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    if not (assets := list(task.get_objects())):
        raise RuntimeError(f"Unreal could not import {path}. The Output Log says why.")
    return assets


def _copy_shader(path: Path, name: str) -> None:
    """Custom nodes include only from folders that are mapped to a virtual path."""
    folder = Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_dir())) / "Shaders" / "Bakehouse"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, folder / f"{name}.ush")
    unreal.log(f"Bakehouse: in Include File Paths, put /Project/Bakehouse/{name}.ush")


def _set_texture(texture: Any, settings: Settings, path: Path) -> None:
    mips, filters = unreal.TextureMipGenSettings, unreal.TextureFilter
    address = unreal.TextureAddress.TA_WRAP if settings["wrap"] == "repeat" else unreal.TextureAddress.TA_CLAMP
    smooth = filters.TF_TRILINEAR if settings["mipmaps"] else filters.TF_BILINEAR
    _set(
        texture,
        compression_settings=_compression(settings, path),
        srgb=settings["srgb"],
        mip_gen_settings=mips.TMGS_SIMPLE_AVERAGE if settings["mipmaps"] else mips.TMGS_NO_MIPMAPS,
        filter=filters.TF_NEAREST if settings["filter"] == "nearest" else smooth,
        address_x=address,
        address_y=address,
        flip_green_channel=False,  # It is baked with green down.
        do_scale_mips_for_alpha_coverage=False,
        virtual_texture_streaming=False,  # A Custom node cannot read a virtual texture.
    )


def _compression(settings: Settings, path: Path) -> Any:
    """Unreal has no format of 16-bit whole numbers in RGBA, and half floats would round them."""
    kinds, bits = unreal.TextureCompressionSettings, settings.get("bits", 16 if path.suffix == ".exr" else 8)
    if settings["compress"] and settings["normal_map"]:
        return kinds.TC_NORMALMAP
    if bits > 8 and not settings["srgb"]:
        return kinds.TC_HDR if bits == 16 and path.suffix == ".exr" else kinds.TC_HDR_F32
    if settings["compress"]:
        return kinds.TC_BC7
    return kinds.TC_EDITOR_ICON if settings["srgb"] else kinds.TC_VECTOR_DISPLACEMENTMAP


def _fbx_options(settings: Settings) -> Any:
    has_clip, methods = bool(settings.get("import_animation")), unreal.FBXNormalImportMethod
    is_skinned = has_clip or bool(settings.get("import_skin"))
    options = _set(
        unreal.FbxImportUI(),
        automated_import_should_detect_type=False,
        mesh_type_to_import=unreal.FBXImportType.FBXIT_SKELETAL_MESH
        if is_skinned
        else unreal.FBXImportType.FBXIT_STATIC_MESH,
        import_mesh=True,
        import_as_skeletal=is_skinned,
        import_animations=has_clip,
        create_physics_asset=False,
        import_materials=True,
        import_textures=True,
    )
    data = _set(
        options.get_editor_property("skeletal_mesh_import_data" if is_skinned else "static_mesh_import_data"),
        normal_import_method=methods.FBXNIM_IMPORT_NORMALS_AND_TANGENTS
        if settings.get("import_tangents")
        else methods.FBXNIM_IMPORT_NORMALS,
        vertex_color_import_option=unreal.VertexColorImportOption.REPLACE,
        convert_scene=True,
        force_front_x_axis=False,
        import_uniform_scale=1.0,
    )
    if is_skinned:
        _set(data, import_morph_targets=True)
        _set(options.get_editor_property("anim_sequence_import_data"), use_default_sample_rate=False)
    else:
        _set(
            data,
            generate_lightmap_u_vs=settings["generate_lightmap_uvs"],
            import_mesh_lods=bool(settings.get("import_lods")),
            auto_generate_collision=False,
            build_nanite=False,
        )
    return options


def _set_skinned_mesh(mesh: Any, settings: Settings) -> None:
    editor = unreal.get_editor_subsystem(unreal.SkeletalMeshEditorSubsystem)
    build = _set(editor.get_lod_build_settings(mesh, 0), use_full_precision_u_vs=settings["full_precision_uvs"])
    editor.set_lod_build_settings(mesh, 0, build)


def _set_mesh(mesh: Any, settings: Settings) -> None:
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    for level in range(editor.get_lod_count(mesh)):
        build = _set(
            editor.get_lod_build_settings(mesh, level),
            use_full_precision_u_vs=settings["full_precision_uvs"],
            generate_lightmap_u_vs=settings["generate_lightmap_uvs"],
        )
        editor.set_lod_build_settings(mesh, level, build)
    if "lod_screen_sizes" in settings:
        editor.set_lod_screen_sizes(mesh, settings["lod_screen_sizes"])
    margin = unreal.Vector(*[settings["bounds_margin"]] * 3)
    _set(mesh, positive_bounds_extension=margin, negative_bounds_extension=margin)
