#nullable enable
using System;
using Ethogram.Interop;
using static Ethogram.Contextual;

namespace Ethogram
{
    /// <summary>
    /// Builds a label: a coroutine as a sequence of steps. An agent's place among them is saved and rolled back.
    /// </summary>
    public sealed unsafe class Steps<T> : Builder<T, Steps<T>> where T : class
    {
        internal Steps(Handle<EthoBuilder> handle) : base(handle)
        {
        }

        /// <summary>Runs code. If that asks for a change of state, the label ends.</summary>
        public Steps<T> Then(Hook<T> code) => Done(Native.etho_builder_then(Handle.Raw, Keeper.Callback(Wrap(code))));

        /// <summary>The same, with only the context.</summary>
        public Steps<T> Then(Action<T> code) => Done(Native.etho_builder_then(Handle.Raw, Keeper.Callback(Wrap(code))));

        /// <summary>Waits for a duration or a number of ticks.</summary>
        public Steps<T> Wait(Value time)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_wait(Handle.Raw, time.ToNative()));
        }

        /// <summary>Waits for a condition, which is asked at once and then in each tick.</summary>
        public Steps<T> WaitUntil(Condition<T> condition) =>
            Done(Native.etho_builder_wait_until(Handle.Raw, Keeper.Callback(Wrap(condition))));

        /// <summary>Waits for an event that a guard, if there is one, accepts.</summary>
        public Steps<T> WaitFor(string name, Condition<T>? guard = null)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_wait_for(Handle.Raw, Scope.Name(name), Keeper.Callback(Wrap(guard))));
        }

        /// <summary>Awaits a host action. Traces and saves show its name.</summary>
        public Steps<T> Action(string name, HostAction<T> action, Hook<T>? cancel = null)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_action(Handle.Raw, Scope.Name(name), Keeper.Callback(Wrap(action), Wrap(cancel))));
        }

        /// <summary>Several steps as one, such as one branch of a race.</summary>
        public Steps<T> Block(Action<Steps<T>> steps) => Block(Native.ETHO_BLOCK_PLAIN, steps);

        /// <summary>Repeats steps until the state is left.</summary>
        public Steps<T> Loop(Action<Steps<T>> steps) => Block(Native.ETHO_BLOCK_LOOP, steps);

        /// <summary>While these run, nothing but they and urgent transitions may leave or pause the state.</summary>
        public Steps<T> Hold(Action<Steps<T>> steps) => Block(Native.ETHO_BLOCK_HOLD, steps);

        /// <summary>Runs steps side by side, until all have ended.</summary>
        public Steps<T> All(Action<Steps<T>> steps) => Block(Native.ETHO_BLOCK_ALL, steps);

        /// <summary>Runs steps side by side, until one has ended.</summary>
        public Steps<T> Race(Action<Steps<T>> steps) => Block(Native.ETHO_BLOCK_RACE, steps);

        /// <summary>Runs steps if a condition is true.</summary>
        public Steps<T> If(Condition<T> condition, Action<Steps<T>> steps) =>
            Fill(Native.etho_builder_begin_if(Handle.Raw, Keeper.Callback(Wrap(condition))), this, steps);

        /// <summary>Steps for when the condition of the <see cref="If"/> just before is false.</summary>
        public Steps<T> Else(Action<Steps<T>> steps) => Block(Native.ETHO_BLOCK_ELSE, steps);

        /// <summary>Repeats steps for as long as a condition is true before them.</summary>
        public Steps<T> While(Condition<T> condition, Action<Steps<T>> steps) =>
            Fill(Native.etho_builder_begin_while(Handle.Raw, Keeper.Callback(Wrap(condition))), this, steps);

        private Steps<T> Block(uint kind, Action<Steps<T>> steps) =>
            Fill(Native.etho_builder_begin_block(Handle.Raw, kind), this, steps);
    }
}
