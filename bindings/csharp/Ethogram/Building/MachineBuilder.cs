#nullable enable
using System;
using System.Runtime.CompilerServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Defines or edits one machine. <see cref="Build"/> reports every mistake at once.</summary>
    public sealed unsafe class MachineBuilder<T> : StateBuilder<T, MachineBuilder<T>> where T : class
    {
        private readonly string name;

        private MachineBuilder(Handle<EthoBuilder> handle, string name) : base(handle) => this.name = name;

        /// <summary>Checks and compiles the machine. The builder is spent.</summary>
        public Machine<T> Build()
        {
            EthoMachines* machines;
            using (Handle)
            {
                Done(Native.etho_builder_build(Handle.Raw, &machines));
            }
            return new Machine<T>(new Machines(machines, Keeper), name);
        }

        /// <summary>The group that its agents are ticked in, unless a spawn names another.</summary>
        public MachineBuilder<T> Group(string group)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_group(Handle.Raw, Scope.Name(group)));
        }

        /// <summary>Runs updates and conditions only on every so many ticks, or with 0, never.</summary>
        public MachineBuilder<T> Rate(uint ticks) => Done(Native.etho_builder_rate(Handle.Raw, ticks));

        /// <summary>Declares the types of an event's payload. An event with no payload need not be declared.</summary>
        public MachineBuilder<T> Event(string name, params ValueKind[] types)
        {
            using var scope = new Scope(this);
            fixed (ValueKind* first = types)
            {
                return Done(Native.etho_builder_event(Handle.Raw, Scope.Name(name), (uint*)first, (nuint)types.Length));
            }
        }

        /// <summary>Declares a value for the whole world, which only the host writes.</summary>
        public MachineBuilder<T> Shared(string name, Value initial)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_shared(Handle.Raw, Scope.Name(name), initial.ToNative()));
        }

        /// <summary>Adds a row to the table of permitted changes. Null stands for any state.</summary>
        public MachineBuilder<T> Allow(string? from, string? to)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_allow(Handle.Raw, Scope.Name(from), Scope.Name(to)));
        }

        /// <summary>
        /// Adds a transition to a state that has been added. The machine's own <c>When</c> is one from any state.
        /// </summary>
        public MachineBuilder<T> Transition(
            string from, Target to, Func<T, bool> condition,
            [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
            EditState(from, Contextual.Adding(condition, to), file, line);

        /// <summary>Removes the transitions from one state to another.</summary>
        public MachineBuilder<T> RemoveTransition(
            string from, string to, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
            EditState(from, Contextual.Removing<T>(to), file, line);

        /// <summary>Adds to a state at any depth, or changes it.</summary>
        public MachineBuilder<T> EditState(
            string name, Action<StateBuilder<T>> state, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            using var scope = new Scope(this);
            At(file, line);
            return Fill(Native.etho_builder_begin_edit(Handle.Raw, Scope.Name(name)), new StateBuilder<T>(Handle), state);
        }

        /// <summary>Removes a state, with those inside it and the transitions that lead to them.</summary>
        public MachineBuilder<T> RemoveState(
            string name, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            using var scope = new Scope(this);
            At(file, line);
            return Done(Native.etho_builder_remove_state(Handle.Raw, Scope.Name(name)));
        }

        internal static MachineBuilder<T> Define(string name, string file, int line)
        {
            using var scope = new Scope(null);
            EthoBuilder* raw;
            Scope.Check(Native.etho_builder_new(Scope.Name(name), &raw));
            var builder = new MachineBuilder<T>(new Handle<EthoBuilder>(raw), name).At(file, line);
            builder.Add(Native.ETHO_HOOK_SPAWN, Attachments.Arrival).Add(Native.ETHO_HOOK_DESPAWN, Attachments.Departure);
            return typeof(IContext).IsAssignableFrom(typeof(T))
                ? builder.Add(Native.ETHO_HOOK_VALID_WHILE, Contextual.IsValid)
                : builder;
        }

        internal static MachineBuilder<T> Edit(Machine machine, string file, int line)
        {
            using var scope = new Scope(machine);
            EthoBuilder* raw;
            Scope.Check(Native.etho_builder_edit(machine.Machines.Raw, Scope.Name(machine.Name), &raw));
            return new MachineBuilder<T>(new Handle<EthoBuilder>(raw, machine.Machines.Keeper), machine.Name).At(file, line);
        }
    }
}
