// As much of Unity as the package uses, with the same names and signatures.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TextAreaAttribute : Attribute
    {
        public TextAreaAttribute(int minLines, int maxLines)
        {
        }
    }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);

        // These two could make the package's own conversions ambiguous.
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);

        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }
}

namespace UnityEditor.AssetImporters
{
    public abstract class ScriptedImporter : UnityEngine.Object
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string ext)
        {
        }
    }

    public class AssetImportContext
    {
        public string assetPath { get; internal set; } = "";

        public UnityEngine.Object? mainObject { get; private set; }

        internal List<string> Calls { get; } = new List<string>();

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) => Calls.Add($"add {identifier}");

        public void SetMainObject(UnityEngine.Object obj) => mainObject = obj;

        public void DependsOnSourceAsset(string path) => Calls.Add($"depend on {path}");

        public void LogImportError(string msg, UnityEngine.Object? obj = null) => Calls.Add(msg);
    }
}
