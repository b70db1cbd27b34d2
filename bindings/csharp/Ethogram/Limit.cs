using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>A bound on what all the agents of a world may do.</summary>
    public enum Limit : uint
    {
        /// <summary>The work of one tick, or of another call, counted in instructions.</summary>
        Work = Native.ETHO_LIMIT_WORK,
        /// <summary>The agents at which scripts can spawn no more.</summary>
        Agents = Native.ETHO_LIMIT_AGENTS,
        /// <summary>The events, and fields of them, that wait with the agents of one machine in one group.</summary>
        Letters = Native.ETHO_LIMIT_LETTERS,
        /// <summary>The bytes of the texts and collections that agents hold.</summary>
        Memory = Native.ETHO_LIMIT_MEMORY,
    }
}
