#if UNITY_2021_2_OR_NEWER
#nullable enable
using UnityEngine;

namespace Ethogram
{
    // Unity's own vectors.
    public readonly partial struct Value
    {
        /// <summary>A vec2.</summary>
        public static implicit operator Value(Vector2 value) => new System.Numerics.Vector2(value.x, value.y);

        /// <summary>A vec3.</summary>
        public static implicit operator Value(Vector3 value) => new System.Numerics.Vector3(value.x, value.y, value.z);

        /// <summary>The vec2 that it is.</summary>
        public static explicit operator Vector2(Value value) => new Vector2(value.AsVec2.X, value.AsVec2.Y);

        /// <summary>The vec3 that it is.</summary>
        public static explicit operator Vector3(Value value) => new Vector3(value.AsVec3.X, value.AsVec3.Y, value.AsVec3.Z);
    }
}
#endif
