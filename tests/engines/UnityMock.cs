// As much of Unity as BakehouseImporter.cs touches, with the names and types of Unity's scripting reference.
// It imports each path that it is given, and prints what the importer left, as JSON.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Web.Script.Serialization;
using UnityEditor;
using UnityEngine;

namespace UnityEngine
{
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum TextureWrapMode { Repeat, Clamp }
    public struct Vector3 { public float magnitude; }
    public struct LOD { public float screenRelativeTransitionHeight; }
    public class Mesh { public Bounds bounds { get; set; } }
    public class MeshFilter { public Mesh sharedMesh; }

    public struct Bounds
    {
        public Vector3 size;
        public float grown;
        public void Expand(float amount) { grown += amount; }
    }

    public class LODGroup
    {
        public LOD[] levels;
        public float size = 2f;
        public int lodCount { get { return levels.Length; } }
        public LOD[] GetLODs() { return (LOD[])levels.Clone(); }
        public void SetLODs(LOD[] lods) { levels = lods; }
    }

    public class GameObject
    {
        public MeshFilter filter;
        public LODGroup group;
        public T GetComponent<T>() where T : class { return group as T; }
        public T GetComponentInChildren<T>() where T : class { return filter as T; }
        public T[] GetComponentsInChildren<T>() where T : class { return new[] { filter as T }; }
    }

    // Like Unity's, it fills public fields by name, ignores other keys, and throws ArgumentException on bad JSON.
    public static class JsonUtility
    {
        public static T FromJson<T>(string json)
        {
            try { return new JavaScriptSerializer().Deserialize<T>(json); }
            catch (InvalidOperationException error) { throw new ArgumentException(error.Message); }
        }
    }
}

namespace UnityEditor
{
    public enum TextureImporterType { Default, NormalMap }
    public enum TextureImporterAlphaSource { None, FromInput }
    public enum TextureImporterNPOTScale { ToNearest, None }
    public enum TextureImporterCompression { Compressed, CompressedHQ, Uncompressed }
    public enum TextureImporterFormat { Automatic, RGBA64, RGBAHalf, RGBAFloat }
    public enum ModelImporterMeshCompression { High, Off }
    public enum ModelImporterNormals { Calculate, Import }
    public enum ModelImporterTangents { CalculateMikk, Import }
    public enum ModelImporterAnimationCompression { KeyframeReduction, Off }
    public class AssetImporter { }

    public class TextureImporterPlatformSettings
    {
        public string name;
        public bool overridden;
        public int maxTextureSize = 2048;
        public TextureImporterFormat format;
    }

    public class TextureImporter : AssetImporter
    {
        public TextureImporterType textureType;
        public TextureImporterAlphaSource alphaSource;
        public TextureImporterNPOTScale npotScale;
        public TextureImporterCompression textureCompression;
        public TextureWrapMode wrapMode;
        public FilterMode filterMode = FilterMode.Bilinear;
        public bool sRGBTexture = true, mipmapEnabled = true, alphaIsTransparency = true, mipMapsPreserveCoverage;
        public int maxTextureSize = 2048;
        public TextureImporterPlatformSettings platform;

        public static bool IsDefaultPlatformTextureFormatValid(TextureImporterType type, TextureImporterFormat format)
        {
            return format != TextureImporterFormat.RGBA64;
        }

        public TextureImporterPlatformSettings GetPlatformTextureSettings(string name)
        {
            return new TextureImporterPlatformSettings { name = name };
        }

        public TextureImporterPlatformSettings GetDefaultPlatformTextureSettings()
        {
            return GetPlatformTextureSettings("");
        }

        public void SetPlatformTextureSettings(TextureImporterPlatformSettings settings) { platform = settings; }
    }

    public class ModelImporter : AssetImporter
    {
        public float globalScale;
        public bool useFileScale, bakeAxisConversion, swapUVChannels, importBlendShapes, isReadable;
        public bool optimizeMeshPolygons = true, generateSecondaryUV = true, importAnimation = true;
        public ModelImporterMeshCompression meshCompression;
        public ModelImporterNormals importNormals, importBlendShapeNormals;
        public ModelImporterTangents importTangents;
        public ModelImporterAnimationCompression animationCompression;
    }

    public class AssetImportContext
    {
        public List<string> sources = new List<string>(), warnings = new List<string>();
        public void DependsOnSourceAsset(string path) { sources.Add(path); }
        public void LogImportWarning(string msg) { warnings.Add(msg); }
    }

    public class AssetPostprocessor
    {
        public string assetPath;
        public AssetImporter assetImporter;
        public AssetImportContext context = new AssetImportContext();
        public virtual uint GetVersion() { return 0; }
    }
}

static class Editor
{
    static void Main(string[] paths)
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        Console.WriteLine(new JavaScriptSerializer().Serialize(paths.Select(Import).ToArray()));
    }

    static object Import(string path)
    {
        var isModel = path.EndsWith(".fbx");
        var importer = isModel ? (AssetImporter)new ModelImporter() : new TextureImporter();
        var script = new BakehouseImporter { assetPath = path, assetImporter = importer };
        var mesh = new Mesh { bounds = new Bounds { size = new Vector3 { magnitude = 4f } } };
        var root = new GameObject { filter = new MeshFilter { sharedMesh = mesh } };
        if (path.EndsWith("_chain.fbx"))
            root.group = new LODGroup { levels = new LOD[int.Parse(Environment.GetEnvironmentVariable("LEVELS"))] };
        Send(script, isModel ? "OnPreprocessModel" : "OnPreprocessTexture");
        if (isModel) Send(script, "OnPostprocessModel", root);
        var found = Fields(importer);
        found["context"] = script.context;
        found["grown"] = mesh.bounds.grown;
        if (root.group != null)
            found["transitions"] = root.group.levels.Select(each => each.screenRelativeTransitionHeight);
        return found;
    }

    static void Send(object script, string message, params object[] arguments)
    {
        script.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, arguments);
    }

    static Dictionary<string, object> Fields(object holder)
    {
        return holder.GetType().GetFields().ToDictionary(field => field.Name, field =>
        {
            var value = field.GetValue(holder);
            return value is Enum ? value.ToString() : value is TextureImporterPlatformSettings ? Fields(value) : value;
        });
    }
}
