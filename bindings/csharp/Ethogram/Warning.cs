#nullable enable
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Something that came to nothing and is probably a mistake, such as an event that no machine knows.</summary>
    public sealed unsafe class Warning
    {
        private readonly string description;

        internal Warning(World world, EthoWarning* raw) =>
            (Agent, description) = (new Agent(world, raw->agent), Scope.Read(raw->description)!);

        /// <summary>The first agent that lost mail, if that is what happened, or else none.</summary>
        public Agent Agent { get; }

        /// <summary>What came to nothing, and how often.</summary>
        public override string ToString() => description;
    }
}
