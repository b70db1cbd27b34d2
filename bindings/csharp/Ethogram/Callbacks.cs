#nullable enable
using System;
using System.Runtime.InteropServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>
    /// The only managed code that the library calls. Each entry is static, as ahead-of-time compilers need, and lets
    /// no exception out.
    /// </summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void CallEntry(IntPtr data, EthoCall* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void RecordEntry(IntPtr data, EthoRecord* record);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ImportEntry(IntPtr data, EthoImport* wanted, EthoSource* found);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void DestroyEntry(IntPtr data);

        // A pointer is good only while its delegate lives. These live as long as any Handle can be finalized.
        private static readonly CallEntry CallDelegate = OnCall;
        private static readonly RecordEntry RecordDelegate = OnRecord;
        private static readonly ImportEntry ImportDelegate = OnImport;
        private static readonly DestroyEntry DestroyDelegate = OnDestroy;

        private static readonly void* CallPointer = (void*)Marshal.GetFunctionPointerForDelegate(CallDelegate);
        private static readonly void* RecordPointer = (void*)Marshal.GetFunctionPointerForDelegate(RecordDelegate);
        private static readonly void* ImportPointer = (void*)Marshal.GetFunctionPointerForDelegate(ImportDelegate);
        private static readonly void* DestroyPointer = (void*)Marshal.GetFunctionPointerForDelegate(DestroyDelegate);

        /// <summary>It tells whichever observer the calling world has, and so does not keep that world alive.</summary>
        public static EthoObserver Observer => new EthoObserver { function = RecordPointer };

        /// <summary>The library frees it, so it must be the last argument that is made for its call.</summary>
        public static EthoCallback Callback(this Keeper keeper, Hook? hook) =>
            hook == null ? default : new EthoCallback { function = CallPointer, user = Own(keeper, hook) };

        public static EthoCallback Callback(this Keeper keeper, HostAction action, Hook? cancel) => keeper.Callback(call =>
        {
            if (call.Phase == Phase.Cancel)
            {
                cancel?.Invoke(call);
            }
            else
            {
                action(call).Answer(call);
            }
        });

        public static EthoResolver Resolver(this Keeper keeper, ImportSearch search) =>
            new EthoResolver { function = ImportPointer, user = Own(keeper, search) };

        private static EthoUser Own(Keeper keeper, object target) =>
            new EthoUser { data = (void*)keeper.Keep(target), destroy = DestroyPointer };

        [MonoPInvokeCallback(typeof(CallEntry))]
        private static void OnCall(IntPtr data, EthoCall* call)
        {
            try
            {
                ((Hook)Keeper.TargetOf(data))(new Call(call));
            }
            catch (Exception exception)
            {
                using var scope = new Scope(null);
                Scope.World.Attachments.Keep(call->agent, exception);
                _ = Native.etho_call_fault(call, Scope.Line(Describe(exception)));
            }
        }

        private static string Describe(Exception exception)
        {
            try
            {
                return $"{exception.GetType().Name}: {exception.Message}";
            }
            catch (Exception)
            {
                // Message is the user's code too.
                return exception.GetType().Name;
            }
        }

        [MonoPInvokeCallback(typeof(RecordEntry))]
        private static void OnRecord(IntPtr data, EthoRecord* record) => Scope.World.Tell(record);

        [MonoPInvokeCallback(typeof(ImportEntry))]
        private static void OnImport(IntPtr data, EthoImport* wanted, EthoSource* found) =>
            found->text = ((ImportSearch)Keeper.TargetOf(data)).Find(wanted);

        [MonoPInvokeCallback(typeof(DestroyEntry))]
        private static void OnDestroy(IntPtr data) => Keeper.Release(data);
    }

    /// <summary>Mono and IL2CPP know this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
