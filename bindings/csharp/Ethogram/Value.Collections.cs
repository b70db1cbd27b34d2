#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ethogram.Interop;

namespace Ethogram
{
    public readonly unsafe partial struct Value
    {
        /// <summary>The items of the list that it is.</summary>
        public IReadOnlyList<Value> AsList => Array.AsReadOnly(Parts(ValueKind.List));

        /// <summary>The entries of the map that it is, in their order.</summary>
        public IReadOnlyList<(Value Key, Value Value)> AsMap => Pairs(ValueKind.Map).ToArray();

        /// <summary>The fields of the record that it is.</summary>
        public IReadOnlyDictionary<string, Value> AsRecord =>
            Pairs(ValueKind.Record).ToDictionary(field => field.Key.AsText, field => field.Value);

        /// <summary>A list.</summary>
        public static Value List(params Value[] items) => List(items, item => item);

        /// <summary>A list of a collection's items, as in <c>Value.List(allies, ally => ally.Agent)</c>.</summary>
        public static Value List<T>(IEnumerable<T> items, Func<T, Value> convert) =>
            new Value(ValueKind.List, reference: items.Select(convert).ToArray());

        /// <summary>A map.</summary>
        public static Value Map(params (Value Key, Value Value)[] entries) => Map(entries, entry => entry);

        /// <summary>A map of a collection's items, as in <c>Value.Map(stock, it => (it.Key, it.Value))</c>.</summary>
        public static Value Map<T>(IEnumerable<T> items, Func<T, (Value Key, Value Value)> convert) =>
            OfPairs(ValueKind.Map, items.Select(convert));

        /// <summary>A record. Fields that have defaults may be left out.</summary>
        public static Value Record(params (string Name, Value Value)[] fields) =>
            OfPairs(ValueKind.Record, fields.Select(field => ((Value)field.Name, field.Value)));

        private static Value OfPairs(ValueKind kind, IEnumerable<(Value Key, Value Value)> pairs) =>
            new Value(kind, reference: pairs.SelectMany(pair => new[] { pair.Key, pair.Value }).ToArray());

        private static Value From(ValueKind kind, EthoParts native)
        {
            var parts = new Value[(int)native.count];
            for (int index = 0; index < parts.Length; index++)
            {
                parts[index] = From(native.items[index]);
            }
            return new Value(kind, reference: parts);
        }

        private Value[] Parts(ValueKind kind) => (Value[])Of(kind).reference!;

        private IEnumerable<(Value Key, Value Value)> Pairs(ValueKind kind)
        {
            Value[] parts = Parts(kind);
            return Enumerable.Range(0, parts.Length / 2).Select(index => (parts[2 * index], parts[2 * index + 1]));
        }
    }
}
