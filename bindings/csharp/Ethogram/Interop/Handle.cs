#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Ethogram.Interop
{
    /// <summary>Owns one native object, and the delegates that it may call.</summary>
    internal sealed unsafe class Handle<T> : SafeHandle where T : unmanaged
    {
        public Handle(T* raw, Keeper? source = null) : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle((IntPtr)raw);
            Keeper = new Keeper(source);
        }

        public Keeper Keeper { get; }

        public override bool IsInvalid => handle == IntPtr.Zero;

        // The library checks each handle and holds its object for the length of a call, so a racing
        // Dispose does no harm. A Scope only has to keep the finalizer away.
        public T* Raw => IsClosed ? throw new ObjectDisposedException(typeof(T).Name["Etho".Length..]) : (T*)handle;

        protected override bool ReleaseHandle() => Native.etho_free((void*)handle) == Native.ETHO_OK;
    }
}
