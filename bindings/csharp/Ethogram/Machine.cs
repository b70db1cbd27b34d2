#nullable enable
using System;
using System.Runtime.CompilerServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Machines that are ready to run. They never change, so any worlds and threads may share them.</summary>
    public sealed unsafe class Machines : IDisposable
    {
        private readonly Handle<EthoMachines> handle;

        internal Machines(EthoMachines* raw, Keeper source) => handle = new Handle<EthoMachines>(raw, source);

        /// <summary>What is probably a mistake in their definitions, as text to print.</summary>
        public string Warnings
        {
            get
            {
                using var scope = new Scope(this);
                byte* text;
                Scope.Check(Native.etho_machines_warnings(Raw, &text));
                return Scope.Read(text)!;
            }
        }

        internal EthoMachines* Raw => handle.Raw;

        internal Keeper Keeper => handle.Keeper;

        /// <summary>One of them. The name is checked when it is used.</summary>
        public Machine this[string name] => new Machine(this, name);

        /// <summary>The same, for agents whose contexts are of a type.</summary>
        public Machine<T> Get<T>(string name) where T : class => new Machine<T>(this, name);

        /// <summary>Frees them. Worlds keep what they need, so agents run on.</summary>
        public void Dispose() => handle.Dispose();
    }

    /// <summary>A behaviour, which all of its agents share.</summary>
    public class Machine
    {
        internal Machine(Machines machines, string name) => (Machines, Name) = (machines, name);

        /// <summary>All the machines that it was linked with, itself included.</summary>
        public Machines Machines { get; }

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>It stands for all of them in a load or a reload.</summary>
        public static implicit operator Machines(Machine machine) => machine.Machines;

        /// <summary>Starts to define a machine whose agents each have a T. See also <see cref="IContext"/>.</summary>
        public static MachineBuilder<T> Define<T>(
            string name, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) where T : class =>
            MachineBuilder<T>.Define(name, file, line);
    }

    /// <summary>A behaviour whose agents each have a T.</summary>
    public sealed class Machine<T> : Machine where T : class
    {
        internal Machine(Machines machines, string name) : base(machines, name)
        {
        }

        /// <summary>
        /// A builder that starts from this machine, which does not change. <see cref="World.Reload"/> moves its
        /// agents to the result.
        /// </summary>
        public MachineBuilder<T> Edit([CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
            MachineBuilder<T>.Edit(this, file, line);
    }
}
