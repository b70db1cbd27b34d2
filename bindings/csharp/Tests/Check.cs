using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Ethogram.Tests
{
    /// <summary>Each public method of such a class is a test.</summary>
    [AttributeUsage(AttributeTargets.Class)]
    internal sealed class SuiteAttribute : Attribute
    {
    }

    /// <summary>Runs the tests. A test framework would need a package.</summary>
    internal static class Check
    {
        public static void Equal<T>(T actual, T expected)
        {
            if (!EqualityComparer<T>.Default.Equals(actual, expected))
            {
                throw new InvalidOperationException($"expected `{expected}`, and got `{actual}`");
            }
        }

        public static void Contains(string text, string part) => Equal(text.Contains(part) ? part : text, part);

        public static T Throws<T>(Action work) where T : Exception
        {
            try
            {
                work();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static void Fails(ErrorKind kind, Action work) => Equal(Throws<EthogramException>(work).Kind, kind);

        public static void Collect()
        {
            for (int round = 0; round < 3; round++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        /// <summary>Gives the exit status.</summary>
        public static int RunAll()
        {
            var tests = typeof(Check).Assembly.GetTypes().Where(type => type.IsDefined(typeof(SuiteAttribute)))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
            int failures = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    failures++;
                    Console.Error.WriteLine($"{test.Name}: {failure.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Count - failures} passed, {failures} failed");
            return failures == 0 && tests.Count > 0 ? 0 : 1;
        }
    }

    internal sealed class Pawn : IContext
    {
        public const float Second = 1;

        public string Name { get; set; } = "pawn";
        public bool IsValid { get; set; } = true;
        public string Notes { get; set; } = "";

        /// <summary>A machine with the states A and B, which note their hooks.</summary>
        public static MachineBuilder<Pawn> Define()
        {
            var builder = Machine.Define<Pawn>("M");
            foreach (string name in new[] { "A", "B" })
            {
                builder.State(name, s => s
                    .Enter(it => it.Notes += $"+{name} ")
                    .Update(it => it.Notes += $"{name} ")
                    .Exit(it => it.Notes += $"-{name} "));
            }
            return builder;
        }
    }
}
