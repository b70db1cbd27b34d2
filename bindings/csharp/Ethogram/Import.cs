#nullable enable
using System;
using System.Runtime.ExceptionServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>An import whose text the host must find.</summary>
    public sealed unsafe class Import
    {
        internal Import(EthoImport* raw)
        {
            (Name, Importer) = (Scope.Read(raw->name)!, Scope.Read(raw->importer)!);
            (Path, IsModule) = (Scope.Read(raw->path)!, raw->is_module != 0);
        }

        /// <summary>What follows the word import, without quotes.</summary>
        public string Name { get; }

        /// <summary>The name of the source that has the import.</summary>
        public string Importer { get; }

        /// <summary>A file's name joined to its importer's folder, or a module's name.</summary>
        public string Path { get; }

        /// <summary>Whether it is of a module, which is written without quotes, and not of a file.</summary>
        public bool IsModule { get; }
    }

    /// <summary>One text's search for its imports.</summary>
    internal sealed unsafe class ImportSearch
    {
        private readonly Func<Import, string?>? resolver;

        public ImportSearch(Func<Import, string?>? resolver) => this.resolver = resolver;

        public ExceptionDispatchInfo? Thrown { get; private set; }

        // What it finds is in the Scope of AddText.
        public EthoBytes Find(EthoImport* wanted)
        {
            try
            {
                return resolver?.Invoke(new Import(wanted)) is string text ? Scope.Bytes(text) : default;
            }
            catch (Exception exception)
            {
                Thrown ??= ExceptionDispatchInfo.Capture(exception);
                return default;
            }
        }
    }
}
