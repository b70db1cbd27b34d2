#nullable enable
using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>What went wrong, broadly. Later releases may add kinds.</summary>
    public enum ErrorKind : uint
    {
        /// <summary>An argument that is needed is null.</summary>
        Null = Native.ETHO_ERROR_NULL,
        /// <summary>An argument makes no sense, or the call does not in this place.</summary>
        Invalid = Native.ETHO_ERROR_INVALID,
        /// <summary>The agent has despawned.</summary>
        Stale = Native.ETHO_ERROR_STALE,
        /// <summary>A value is not of the type that is needed.</summary>
        WrongType = Native.ETHO_ERROR_WRONG_TYPE,
        /// <summary>The world is in another call: one that ran this callback, or one on another thread.</summary>
        Busy = Native.ETHO_ERROR_BUSY,
        /// <summary>There is no machine, state, label, event or variable of that name.</summary>
        UnknownName = Native.ETHO_ERROR_UNKNOWN_NAME,
        /// <summary>Machines cannot be read, built or linked. The message lists every reason.</summary>
        Definition = Native.ETHO_ERROR_DEFINITION,
        /// <summary>The agent's machine does not permit the change now.</summary>
        Refused = Native.ETHO_ERROR_REFUSED,
        /// <summary>The agent faulted in the call. If a callback threw, that is the inner exception.</summary>
        Fault = Native.ETHO_ERROR_FAULT,
        /// <summary>A limit was reached.</summary>
        Limit = Native.ETHO_ERROR_LIMIT,
        /// <summary>The bytes are no save, or are cut short or damaged.</summary>
        BadSave = Native.ETHO_ERROR_BAD_SAVE,
        /// <summary>The save is from a newer release.</summary>
        NewerSave = Native.ETHO_ERROR_NEWER_SAVE,
        /// <summary>A source cannot be read, or is neither UTF-8 nor UTF-16 with a byte-order mark.</summary>
        File = Native.ETHO_ERROR_FILE,
        /// <summary>Ethogram has a bug. The object that met it can only be disposed.</summary>
        Internal = Native.ETHO_ERROR_INTERNAL,
    }

    /// <summary>Why a call failed.</summary>
    public sealed class EthogramException : Exception
    {
        internal EthogramException(ErrorKind kind, string message, Exception? cause = null) : base(message, cause) =>
            Kind = kind;

        /// <summary>What went wrong, broadly.</summary>
        public ErrorKind Kind { get; }
    }
}
