// Made by Bakehouse. Imports each file of a `unity` bake with the settings that the bake.json beside it records.
// Keep one copy anywhere under Assets. It follows Unity's scripting reference, and has not been run in Unity.
#if UNITY_EDITOR
using System;
using System.IO;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;

public class BakehouseImporter : AssetPostprocessor
{
    const int LargestSide = 16384;

#pragma warning disable 649 // JsonUtility fills these.
    [Serializable]
    class Record
    {
        public int format;
        public string target;
    }

    [Serializable]
    class Entry
    {
        public string path;
        public Settings import;
    }

    [Serializable]
    class Settings
    {
        public bool srgb, mipmaps, compress, normal_map, fix_alpha_border;
        public string wrap, filter;
        public int bits;
        public bool generate_lightmap_uvs, import_tangents, import_animation, full_precision_uvs;
        public float bounds_margin;
        public float[] lod_screen_sizes;
    }
#pragma warning restore 649

    public override uint GetVersion() { return 2; }

    void OnPreprocessTexture()
    {
        var settings = Recorded();
        if (settings == null) return;
        var importer = (TextureImporter)assetImporter;
        importer.textureType = settings.normal_map ? TextureImporterType.NormalMap : TextureImporterType.Default;
        importer.sRGBTexture = settings.srgb;
        importer.alphaSource = TextureImporterAlphaSource.FromInput;
        importer.alphaIsTransparency = settings.fix_alpha_border;
        importer.mipmapEnabled = settings.mipmaps;
        importer.mipMapsPreserveCoverage = false;
        importer.wrapMode = settings.wrap == "repeat" ? TextureWrapMode.Repeat : TextureWrapMode.Clamp;
        importer.filterMode = settings.filter == "nearest" ? FilterMode.Point
            : settings.mipmaps ? FilterMode.Trilinear : FilterMode.Bilinear;
        importer.npotScale = TextureImporterNPOTScale.None;
        importer.maxTextureSize = LargestSide;
        importer.textureCompression = settings.compress
            ? TextureImporterCompression.CompressedHQ : TextureImporterCompression.Uncompressed;

        // Left to itself, Unity may cut deep data to 8 bits, or floats to halves.
        var format = settings.compress || settings.bits <= 8 ? TextureImporterFormat.Automatic
            : !assetPath.EndsWith(".exr", StringComparison.Ordinal) ? TextureImporterFormat.RGBA64
            : settings.bits == 32 ? TextureImporterFormat.RGBAFloat : TextureImporterFormat.RGBAHalf;
        var suitsAll = TextureImporter.IsDefaultPlatformTextureFormatValid(importer.textureType, format);
        var platform = suitsAll
            ? importer.GetDefaultPlatformTextureSettings() : importer.GetPlatformTextureSettings("Standalone");
        if (!suitsAll) platform.overridden = true;
        platform.format = format;
        platform.maxTextureSize = LargestSide;
        importer.SetPlatformTextureSettings(platform);
    }

    void OnPreprocessModel()
    {
        var settings = Recorded();
        if (settings == null) return;
        var importer = (ModelImporter)assetImporter;
        importer.globalScale = 1f;
        importer.useFileScale = true;
        importer.bakeAxisConversion = false;
        importer.meshCompression = ModelImporterMeshCompression.Off;
        // A player's Vertex Compression turns UVs into half floats by default, but spares a readable mesh.
        if (settings.full_precision_uvs) importer.isReadable = true;
        importer.optimizeMeshPolygons = false; // Blades are in the order of their ranks.
        importer.swapUVChannels = false;
        importer.generateSecondaryUV = settings.generate_lightmap_uvs;
        importer.importNormals = ModelImporterNormals.Import;
        importer.importTangents = settings.import_tangents
            ? ModelImporterTangents.Import : ModelImporterTangents.CalculateMikk;
        importer.importBlendShapes = true;
        importer.importBlendShapeNormals = ModelImporterNormals.Import;
        importer.importAnimation = settings.import_animation;
        importer.animationCompression = ModelImporterAnimationCompression.Off;
    }

    void OnPostprocessModel(GameObject root)
    {
        var settings = Recorded();
        if (settings == null) return;
        foreach (var filter in root.GetComponentsInChildren<MeshFilter>())
        {
            var bounds = filter.sharedMesh.bounds;
            bounds.Expand(2f * settings.bounds_margin); // It grows the size, so each side gets half.
            filter.sharedMesh.bounds = bounds;
        }
        var group = root.GetComponent<LODGroup>();
        var sizes = settings.lod_screen_sizes;
        if (group != null && sizes != null && sizes.Length == group.lodCount)
            SetTransitions(group, root.GetComponentInChildren<MeshFilter>().sharedMesh.bounds, sizes);
    }

    // A level ends where the next begins. The record measures the bounds' diagonal, and Unity the group's size.
    static void SetTransitions(LODGroup group, Bounds bounds, float[] screenSizes)
    {
        var levels = group.GetLODs();
        var most = 1f;
        for (var at = 0; at < levels.Length; at++)
        {
            var end = at + 1 < levels.Length ? screenSizes[at + 1] * group.size / bounds.size.magnitude : 0f;
            most = levels[at].screenRelativeTransitionHeight = Math.Min(end, most * 0.999f); // They must fall.
        }
        group.SetLODs(levels);
    }

    // Null for a file that no bake lists.
    Settings Recorded()
    {
        var slash = assetPath.LastIndexOf('/');
        var folder = assetPath.Substring(0, slash);
        var name = assetPath.Substring(slash + 1).Normalize();
        var recordPath = folder + "/bake.json";
        var exists = File.Exists(recordPath);
        // A bake moves bake.json into place last, and a change to it imports the files again.
        if (exists || name.StartsWith(Path.GetFileName(folder).Normalize() + "_", StringComparison.Ordinal))
            context.DependsOnSourceAsset(recordPath);
        if (!exists) return null;
        try
        {
            var json = File.ReadAllText(recordPath);
            var record = JsonUtility.FromJson<Record>(json);
            var settings = SettingsOf(name, json);
            if (settings == null || (record.format == 1 && record.target == "unity")) return settings;
            context.LogImportWarning(recordPath + " is not a bake for Unity in format 1. Bake with --target unity.");
        }
        catch (ArgumentException)
        {
            context.LogImportWarning(recordPath + " is not whole JSON. Restore it, or bake again.");
        }
        return null;
    }

    // JsonUtility reads no dictionary, so each object two levels down is cut out and read alone.
    static Settings SettingsOf(string name, string json)
    {
        int depth = 0, start = 0;
        foreach (Match token in Regex.Matches(json, @"""(?:\\.|[^""\\])*""|[{}]"))
        {
            if (token.Value == "{" && ++depth == 3) start = token.Index;
            if (token.Value != "}" || depth-- != 3) continue;
            var entry = JsonUtility.FromJson<Entry>(json.Substring(start, token.Index + 1 - start));
            if (entry.path != null && entry.path.Normalize() == name) return entry.import;
        }
        return null;
    }
}
#endif
