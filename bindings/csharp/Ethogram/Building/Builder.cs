#nullable enable
using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Code that is run for its effects, with the agent's context.</summary>
    public delegate void Hook<in T>(T context, Call call);

    /// <summary>A question about an agent.</summary>
    public delegate bool Condition<in T>(T context, Call call);

    /// <summary>An action, with the agent's context.</summary>
    public delegate Progress HostAction<in T>(T context, Call call);

    /// <summary>
    /// What all builders share. They write to one native builder, whose innermost open scope is theirs.
    /// </summary>
    public abstract unsafe class Builder<T, TSelf> where T : class where TSelf : Builder<T, TSelf>
    {
        private protected Builder(Handle<EthoBuilder> handle) => Handle = handle;

        internal Handle<EthoBuilder> Handle { get; }

        private protected Keeper Keeper => Handle.Keeper;

        private protected TSelf Done(uint status)
        {
            Scope.Check(status);
            GC.KeepAlive(Handle);
            return (TSelf)this;
        }

        /// <summary>Fills the scope that a call has opened, and closes it.</summary>
        private protected TSelf Fill<TInner>(uint begun, TInner inner, Action<TInner>? body)
        {
            Done(begun);
            body?.Invoke(inner);
            return Done(Native.etho_builder_end(Handle.Raw));
        }

        /// <summary>Has diagnostics and faults place the next calls at a line of C#.</summary>
        private protected TSelf At(string file, int line)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_place(Handle.Raw, Scope.Name(file), (uint)line));
        }
    }
}
