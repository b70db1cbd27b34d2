using System;
using System.Linq;

namespace Ethogram.Tests
{
    internal static class Program
    {
        /// <summary>Runs the tests in one domain after another, as Unity does each time that a script changes.</summary>
        private static int Main() =>
            AppDomain.CurrentDomain.IsDefaultAppDomain() ? Enumerable.Range(0, 5).Max(InANewDomain) : Check.RunAll();

        private static int InANewDomain(int number)
        {
            AppDomain domain = AppDomain.CreateDomain($"reload {number}");
            int status = domain.ExecuteAssembly(typeof(Program).Assembly.Location);
            AppDomain.Unload(domain);
            return status;
        }
    }
}
