using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Ethogram.Tests
{
    /// <summary>The entries of api/csharp.txt. Callers may name a parameter, so its name is part of them.</summary>
    internal static class Listing
    {
        private const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Static
            | BindingFlags.Public | BindingFlags.NonPublic;

        public static IEnumerable<string> Entries() => typeof(World).Assembly.GetExportedTypes().SelectMany(Of);

        private static IEnumerable<string> Of(Type type)
        {
            string name = Name(type);
            if (type.IsEnum)
            {
                return Enum.GetValues(type).Cast<Enum>().Select(it => $"{name}.{it} = {it:D}").Append($"{name}: enum");
            }
            if (type.IsSubclassOf(typeof(Delegate)))
            {
                return Of($"{name}: delegate", type.GetMethod("Invoke")!);
            }
            string kind = type.IsInterface ? $"interface of {type.GetMethods().Length} members"
                : type.IsByRefLike ? "ref struct" : type.IsValueType ? "struct" : $"class from {Name(type.BaseType!)}";
            var methods = type.GetMembers(Declared).OfType<MethodBase>().Where(it => it.IsPublic || it.IsFamily);
            var fields = type.GetFields(Declared).Where(it => it.IsPublic || it.IsFamily);
            return methods.SelectMany(it => Of($"{name}.{it.Name}", it))
                .Concat(fields.Select(it => $"{name}.{it.Name}: {Name(it.FieldType)}"))
                .Concat(type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? Type.EmptyTypes)
                    .Select(it => $"{name}: implements {Name(it)}"))
                .Append($"{name}: {kind}");
        }

        // An optional parameter is an entry apart, so that a method can gain one.
        private static IEnumerable<string> Of(string name, MethodBase method)
        {
            string generics = method.IsGenericMethod ? $"<{Names(method.GetGenericArguments())}>" : "";
            var parameters = method.GetParameters();
            string call = $"{name}{generics}({string.Join(", ", parameters.Where(it => !it.IsOptional).Select(Name))})";
            string result = method is MethodInfo info ? $" -> {Name(info.ReturnType)}" : "";
            return parameters.Where(it => it.IsOptional)
                .Select(it => $"{call} optional {it.Position + 1}: {Name(it)} = {it.DefaultValue ?? "default"}")
                .Append($"{call}{result}{(method.IsStatic ? ", static" : "")}");
        }

        private static string Name(ParameterInfo it) =>
            $"{(it.IsDefined(typeof(ParamArrayAttribute)) ? "params " : "")}{Name(it.ParameterType)} {it.Name}";

        private static string Name(Type type) =>
            type.IsGenericType ? $"{type.Name.Split('`')[0]}<{Names(type.GetGenericArguments())}>" : type.Name;

        private static string Names(Type[] types) => string.Join(", ", types.Select(Name));
    }
}
