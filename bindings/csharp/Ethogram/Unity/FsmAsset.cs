#if UNITY_2021_2_OR_NEWER
#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Ethogram.Editor")]

namespace Ethogram
{
    /// <summary>A .fsm file of a Unity project, with every file that it imports. A player needs no other.</summary>
    public sealed class FsmAsset : ScriptableObject
    {
        // The file itself comes first.
        [SerializeField] internal List<string> paths = new List<string>();
        [SerializeField, TextArea(3, 30)] internal List<string> texts = new List<string>();

        internal string? TextOf(string path) => paths.Contains(path) ? texts[paths.IndexOf(path)] : null;
    }

    public sealed partial class Library
    {
        /// <summary>Reads and checks an asset. The resolver gives the text of any modules of your own.</summary>
        public Library AddAsset(FsmAsset asset, Func<Import, string?>? modules = null) =>
            AddText(asset.paths[0], asset.texts[0], it => it.IsModule ? modules?.Invoke(it) : asset.TextOf(it.Path));
    }
}
#endif
