#nullable enable

namespace Ethogram
{
    /// <summary>A context that names its agent, and can end it.</summary>
    public interface IContext
    {
        /// <summary>The agent's name, unless its spawn gives one.</summary>
        string Name { get; }

        /// <summary>
        /// Once this is false, an agent of a built machine is exited and removed, at the start of its turn.
        /// </summary>
        bool IsValid { get; }
    }

    /// <summary>An agent that a script spawned or that a save brought, whose context is wanted.</summary>
    public sealed class ContextRequest
    {
        internal ContextRequest(string machine, string name, ulong key) => (Machine, Name, Key) = (machine, name, key);

        /// <summary>The name of its machine.</summary>
        public string Machine { get; }

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>The number that ties it to the game's own object.</summary>
        public ulong Key { get; }
    }
}
