#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>
    /// Lasts for one native call. It keeps the caller alive, and owns the native copies of the arguments.
    /// </summary>
    internal readonly unsafe ref struct Scope
    {
        [ThreadStatic] private static Stack<IntPtr>? blocks;
        [ThreadStatic] private static World? current;

        private readonly object? owner;
        private readonly World? outer;
        private readonly int mark;

        public Scope(object? owner)
        {
            (this.owner, outer, mark) = (owner, current, (blocks ??= new Stack<IntPtr>()).Count);
            current = owner as World ?? current;
        }

        /// <summary>The world that this thread is calling, and so the one that any callback is from.</summary>
        public static World World => current!;

        /// <summary>Another world's handle would mean some other agent here.</summary>
        public static ulong Id(Agent agent) => agent.Home == null || agent.Home == current
            ? agent.Id
            : throw new EthogramException(ErrorKind.Invalid, "the agent belongs to another world");

        public void Dispose()
        {
            while (blocks!.Count > mark)
            {
                Marshal.FreeHGlobal(blocks.Pop());
            }
            current = outer;
            GC.KeepAlive(owner);
        }

        public static T* Allocate<T>(int count) where T : unmanaged
        {
            if (count == 0)
            {
                return null;
            }
            blocks!.Push(Marshal.AllocHGlobal(checked(count * sizeof(T))));
            return (T*)blocks.Peek();
        }

        public static EthoBytes Bytes(string text)
        {
            int length = Encoding.UTF8.GetByteCount(text);
            byte* data = Allocate<byte>(length + 1);
            data[Encoding.UTF8.GetBytes(text, new Span<byte>(data, length))] = 0;
            return new EthoBytes { data = data, length = (nuint)length };
        }

        public static byte* Name(string? name)
        {
            if (name != null && name.Contains('\0'))
            {
                throw new ArgumentException("A name cannot hold a NUL.", nameof(name));
            }
            return name == null ? null : Bytes(name).data;
        }

        /// <summary>For text that is only shown, and so must not be refused.</summary>
        public static byte* Line(string text) => Bytes(text.Replace('\0', '\uFFFD')).data;

        public static EthoValues Values(Value[] values)
        {
            EthoValue* items = Allocate<EthoValue>(values.Length);
            for (int index = 0; index < values.Length; index++)
            {
                items[index] = values[index].ToNative();
            }
            return new EthoValues { items = items, count = (nuint)values.Length };
        }

        /// <summary>No field of an event is Nothing, so that stands for a value which was left out.</summary>
        public static EthoValues Values(in Value first, in Value second, in Value third, in Value fourth)
        {
            EthoValue* items = Allocate<EthoValue>(4);
            (items[0], items[1], items[2], items[3]) = (first.ToNative(), second.ToNative(), third.ToNative(), fourth.ToNative());
            nuint count = 4;
            while (count > 1 && items[count - 1].kind == Native.ETHO_TYPE_NOTHING)
            {
                count--;
            }
            return new EthoValues { items = items, count = count };
        }

        public static EthoVars Vars((string Name, Value Value)[] vars)
        {
            EthoVar* items = Allocate<EthoVar>(vars.Length);
            for (int index = 0; index < vars.Length; index++)
            {
                items[index] = new EthoVar { name = Name(vars[index].Name), value = vars[index].Value.ToNative() };
            }
            return new EthoVars { items = items, count = (nuint)vars.Length };
        }

        public static string? Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static void Check(uint status, Exception? cause = null)
        {
            if (status != Native.ETHO_OK)
            {
                throw new EthogramException((ErrorKind)status, Read(Native.etho_last_error())!, cause);
            }
        }
    }
}
