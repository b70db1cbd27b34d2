#if UNITY_EDITOR
#nullable enable
using System;
using System.IO;
using System.Text;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Ethogram
{
    /// <summary>Makes an asset of each .fsm file, again whenever it or one of its imports changes.</summary>
    [ScriptedImporter(1, "fsm")]
    internal sealed class FsmImporter : ScriptedImporter
    {
        private static readonly Encoding StrictUtf8 = new UTF8Encoding(true, throwOnInvalidBytes: true);

        public override void OnImportAsset(AssetImportContext ctx)
        {
            var asset = ScriptableObject.CreateInstance<FsmAsset>();
            bool hasModules = false;

            string? Follow(Import import)
            {
                if (import.IsModule)
                {
                    hasModules = true;
                    return "";
                }
                ctx.DependsOnSourceAsset(import.Path);
                return asset.TextOf(import.Path) ?? Read(ctx, import.Path, asset);
            }

            if (Read(ctx, ctx.assetPath, asset) is string text)
            {
                ctx.AddObjectToAsset("fsm", asset);
                ctx.SetMainObject(asset);
                using var library = new Library();
                try
                {
                    library.AddText(ctx.assetPath, text, Follow);
                }
                catch (EthogramException error)
                {
                    // Only the game knows what its modules declare, so such a file is checked when it is added.
                    if (!hasModules)
                    {
                        ctx.LogImportError(error.Message);
                    }
                }
            }
        }

        private static string? Read(AssetImportContext ctx, string path, FsmAsset asset)
        {
            try
            {
                // In Unity, the full path also finds a file of a package.
                string text = File.ReadAllText(Path.GetFullPath(path), StrictUtf8);
                asset.paths.Add(path);
                asset.texts.Add(text);
                return text;
            }
            catch (DecoderFallbackException)
            {
                ctx.LogImportError($"`{path}` is not UTF-8; save the file as UTF-8");
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                ctx.LogImportError($"cannot read `{path}`: {error.Message}");
            }
            return null;
        }
    }
}
#endif
