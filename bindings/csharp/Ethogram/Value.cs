#nullable enable
using System;
using System.Numerics;
using System.Text;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>A type of the language.</summary>
    public enum ValueKind : uint
    {
        /// <summary>No value.</summary>
        Nothing = Native.ETHO_TYPE_NOTHING,
        /// <summary>A bool.</summary>
        Bool = Native.ETHO_TYPE_BOOL,
        /// <summary>A 64-bit integer.</summary>
        Int = Native.ETHO_TYPE_INT,
        /// <summary>A 32-bit float.</summary>
        Float = Native.ETHO_TYPE_FLOAT,
        /// <summary>Whole nanoseconds.</summary>
        Duration = Native.ETHO_TYPE_DURATION,
        /// <summary>Two floats.</summary>
        Vec2 = Native.ETHO_TYPE_VEC2,
        /// <summary>Three floats.</summary>
        Vec3 = Native.ETHO_TYPE_VEC3,
        /// <summary>A text, or the name of an enum's variant.</summary>
        Text = Native.ETHO_TYPE_TEXT,
        /// <summary>An agent, or none.</summary>
        Agent = Native.ETHO_TYPE_AGENT,
        /// <summary>A list.</summary>
        List = Native.ETHO_TYPE_LIST,
        /// <summary>A map.</summary>
        Map = Native.ETHO_TYPE_MAP,
        /// <summary>A record.</summary>
        Record = Native.ETHO_TYPE_RECORD,
    }

    /// <summary>
    /// A value of any of the language's types. C#'s own convert into one. As a time, an integer counts ticks. To read
    /// it as another type throws.
    /// </summary>
    public readonly unsafe partial struct Value
    {
        private const long NanosecondsPerTick = 100;

        private readonly long whole;
        private readonly Vector3 numbers;

        // A text, an agent's world, or the parts of a collection.
        private readonly object? reference;

        private Value(ValueKind kind, long whole = 0, Vector3 numbers = default, object? reference = null) =>
            (Kind, this.whole, this.numbers, this.reference) = (kind, whole, numbers, reference);

        /// <summary>Its type.</summary>
        public ValueKind Kind { get; }

        /// <summary>The bool that it is.</summary>
        public bool AsBool => Of(ValueKind.Bool).whole != 0;

        /// <summary>The int that it is.</summary>
        public long AsInt => Of(ValueKind.Int).whole;

        /// <summary>The float that it is.</summary>
        public float AsFloat => Of(ValueKind.Float).numbers.X;

        /// <summary>The duration that it is.</summary>
        public TimeSpan AsDuration => Span(Of(ValueKind.Duration).whole);

        /// <summary>The duration that it is, in seconds.</summary>
        public double AsSeconds => Of(ValueKind.Duration).whole / 1e9;

        /// <summary>The vec2 that it is.</summary>
        public Vector2 AsVec2 => new Vector2(Of(ValueKind.Vec2).numbers.X, numbers.Y);

        /// <summary>The vec3 that it is.</summary>
        public Vector3 AsVec3 => Of(ValueKind.Vec3).numbers;

        /// <summary>The text that it is.</summary>
        public string AsText => (string)Of(ValueKind.Text).reference!;

        /// <summary>The agent that it is.</summary>
        public Agent AsAgent => new Agent((World?)Of(ValueKind.Agent).reference, (ulong)whole);

        /// <summary>A bool.</summary>
        public static implicit operator Value(bool value) => new Value(ValueKind.Bool, value ? 1 : 0);

        /// <summary>An int.</summary>
        public static implicit operator Value(long value) => new Value(ValueKind.Int, value);

        /// <summary>An int, which C# would otherwise round to a float. Past <c>long.MaxValue</c> it throws.</summary>
        public static implicit operator Value(ulong value) => checked((long)value);

        /// <summary>An int. Without this, what fits both a long and a ulong would be ambiguous.</summary>
        public static implicit operator Value(uint value) => (long)value;

        /// <summary>A float.</summary>
        public static implicit operator Value(float value) => new Value(ValueKind.Float, numbers: new Vector3(value, 0, 0));

        /// <summary>A duration.</summary>
        public static implicit operator Value(TimeSpan value) => new Value(ValueKind.Duration, Nanoseconds(value));

        /// <summary>A vec2.</summary>
        public static implicit operator Value(Vector2 value) => new Value(ValueKind.Vec2, numbers: new Vector3(value, 0));

        /// <summary>A vec3.</summary>
        public static implicit operator Value(Vector3 value) => new Value(ValueKind.Vec3, numbers: value);

        /// <summary>A text.</summary>
        public static implicit operator Value(string value) => new Value(ValueKind.Text, reference: value ?? "");

        /// <summary>An agent.</summary>
        public static implicit operator Value(Agent value) => new Value(ValueKind.Agent, (long)value.Id, reference: value.Home);

        /// <summary>A duration, to the nearest nanosecond. A float means the decimal that it prints as.</summary>
        public static Value Seconds(double seconds) => double.IsNaN(seconds)
            ? throw new ArgumentException("A time cannot be NaN.", nameof(seconds))
            : new Value(ValueKind.Duration, Native.etho_nanoseconds_in(seconds));

        /// <summary>Its type and what it holds, for debugging.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Nothing => "Nothing",
            ValueKind.Bool => $"Bool {AsBool}",
            ValueKind.Float => $"Float {AsFloat}",
            ValueKind.Duration => $"Duration {AsDuration}",
            ValueKind.Vec2 => $"Vec2 {AsVec2}",
            ValueKind.Vec3 => $"Vec3 {AsVec3}",
            ValueKind.Text => $"Text {AsText}",
            ValueKind.List or ValueKind.Map or ValueKind.Record => $"{Kind} [{string.Join(", ", Parts(Kind))}]",
            _ => $"{Kind} {whole}",
        };

        internal static long Nanoseconds(TimeSpan time) => checked(time.Ticks * NanosecondsPerTick);

        internal static TimeSpan Span(long nanoseconds) => new TimeSpan(nanoseconds / NanosecondsPerTick);

        internal static Value From(EthoValue value)
        {
            var (kind, data) = ((ValueKind)value.kind, value.data);
            return kind switch
            {
                ValueKind.Bool => data.boolean != 0,
                ValueKind.Int or ValueKind.Duration => new Value(kind, data.integer),
                ValueKind.Float => data.number,
                ValueKind.Vec2 or ValueKind.Vec3 => new Value(kind, numbers: *(Vector3*)data.vector),
                ValueKind.Text => Encoding.UTF8.GetString(data.text.data, (int)data.text.length),
                ValueKind.Agent => new Agent(Scope.World, data.agent),
                ValueKind.List or ValueKind.Map or ValueKind.Record => From(kind, data.parts),
                _ => default(Value),
            };
        }

        // A text or a collection is copied into the open Scope.
        internal EthoValue ToNative()
        {
            var value = new EthoValue { kind = (uint)Kind };
            switch (Kind)
            {
                case ValueKind.Bool:
                    value.data.boolean = (byte)whole;
                    break;
                case ValueKind.Float or ValueKind.Vec2 or ValueKind.Vec3:
                    *(Vector3*)value.data.vector = numbers;
                    break;
                case ValueKind.Text:
                    value.data.text = Scope.Bytes(AsText);
                    break;
                case ValueKind.List or ValueKind.Map or ValueKind.Record:
                    EthoValues parts = Scope.Values(Parts(Kind));
                    value.data.parts = new EthoParts { items = parts.items, count = parts.count };
                    break;
                case ValueKind.Agent:
                    value.data.agent = Scope.Id(AsAgent);
                    break;
                default:
                    value.data.integer = whole;
                    break;
            }
            return value;
        }

        private Value Of(ValueKind kind) =>
            Kind == kind ? this : throw new EthogramException(ErrorKind.WrongType, $"the value is {this}, and no {kind}");
    }
}
