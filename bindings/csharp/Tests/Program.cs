using System;
using System.Linq;
using Ethogram.Tests;

if (args.Contains("--list-api"))
{
    Console.WriteLine(string.Join("\n", Listing.Entries()));
    return 0;
}
return Check.RunAll();
