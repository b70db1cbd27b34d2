#nullable enable
using System;
using System.Runtime.CompilerServices;
using Ethogram.Interop;
using static Ethogram.Contextual;

namespace Ethogram
{
    /// <summary>What a state is.</summary>
    public enum StateKind : uint
    {
        /// <summary>One of its children is active at a time.</summary>
        Normal = Native.ETHO_STATE_NORMAL,
        /// <summary>All its children are active together.</summary>
        Parallel = Native.ETHO_STATE_PARALLEL,
        /// <summary>Its entry finishes its parent, or directly in a machine, ends the agent.</summary>
        Final = Native.ETHO_STATE_FINAL,
        /// <summary>A target that stands for the child that was active when its parent was last left.</summary>
        History = Native.ETHO_STATE_HISTORY,
        /// <summary>The same, for all that was active at any depth.</summary>
        DeepHistory = Native.ETHO_STATE_DEEP_HISTORY,
    }

    /// <summary>Builds one state.</summary>
    public sealed class StateBuilder<T> : StateBuilder<T, StateBuilder<T>> where T : class
    {
        internal StateBuilder(Handle<EthoBuilder> handle) : base(handle)
        {
        }
    }

    /// <summary>What a state can have. A machine is its own outermost state, and can have all of it too.</summary>
    public abstract unsafe class StateBuilder<T, TSelf> : Builder<T, TSelf>
        where T : class where TSelf : StateBuilder<T, TSelf>
    {
        private protected StateBuilder(Handle<EthoBuilder> handle) : base(handle)
        {
        }

        /// <summary>Adds a state. The first is the initial one, unless <see cref="Initial"/> names another.</summary>
        public TSelf State(
            string name, Action<StateBuilder<T>>? state = null, StateKind kind = StateKind.Normal,
            [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            using var scope = new Scope(this);
            At(file, line);
            uint begun = Native.etho_builder_begin_state(Handle.Raw, (uint)kind, Scope.Name(name));
            return Fill(begun, new StateBuilder<T>(Handle), state);
        }

        /// <summary>Names the state inside this one where it starts.</summary>
        public TSelf Initial(string state)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_initial(Handle.Raw, Scope.Name(state)));
        }

        /// <summary>Adds a variable, which unlike the context is saved and rolled back.</summary>
        public TSelf Var(string name, Value initial)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_var(Handle.Raw, Scope.Name(name), initial.ToNative()));
        }

        /// <summary>Refuses changes into a state, or with null into any, while this one is active.</summary>
        public TSelf Blocks(string? state)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_blocks(Handle.Raw, Scope.Name(state)));
        }

        /// <summary>Lets this state's timers run on while it is paused.</summary>
        public TSelf KeepTime() => Done(Native.etho_builder_keep_time(Handle.Raw));

        /// <summary>Runs when the state is entered.</summary>
        public TSelf Enter(Hook<T> hook) => Add(Native.ETHO_HOOK_ENTER, Wrap(hook));

        /// <summary>The same, with only the context.</summary>
        public TSelf Enter(Action<T> hook) => Add(Native.ETHO_HOOK_ENTER, Wrap(hook));

        /// <summary>Runs in each tick while the state is active.</summary>
        public TSelf Update(Hook<T> hook) => Add(Native.ETHO_HOOK_UPDATE, Wrap(hook));

        /// <summary>The same, with only the context.</summary>
        public TSelf Update(Action<T> hook) => Add(Native.ETHO_HOOK_UPDATE, Wrap(hook));

        /// <summary>Runs when the state is left.</summary>
        public TSelf Exit(Hook<T> hook) => Add(Native.ETHO_HOOK_EXIT, Wrap(hook));

        /// <summary>The same, with only the context.</summary>
        public TSelf Exit(Action<T> hook) => Add(Native.ETHO_HOOK_EXIT, Wrap(hook));

        /// <summary>Runs when a state is pushed above this one.</summary>
        public TSelf Pause(Hook<T> hook) => Add(Native.ETHO_HOOK_PAUSE, Wrap(hook));

        /// <summary>The same, with only the context.</summary>
        public TSelf Pause(Action<T> hook) => Add(Native.ETHO_HOOK_PAUSE, Wrap(hook));

        /// <summary>Runs when the state above this one is popped.</summary>
        public TSelf Resume(Hook<T> hook) => Add(Native.ETHO_HOOK_RESUME, Wrap(hook));

        /// <summary>The same, with only the context.</summary>
        public TSelf Resume(Action<T> hook) => Add(Native.ETHO_HOOK_RESUME, Wrap(hook));

        /// <summary>The label that starts when the state is entered: steps that may wait.</summary>
        public TSelf Run(Action<Steps<T>> steps) =>
            Fill(Native.etho_builder_begin_label(Handle.Raw, null), new Steps<T>(Handle), steps);

        /// <summary>Another label, which a jump or a target can start in place of that one.</summary>
        public TSelf Label(string name, Action<Steps<T>> steps)
        {
            using var scope = new Scope(this);
            return Fill(Native.etho_builder_begin_label(Handle.Raw, Scope.Name(name)), new Steps<T>(Handle), steps);
        }

        /// <summary>A transition on an event. Within a state, the first that is enabled wins.</summary>
        public TSelf On(string name, Target to, Condition<T>? guard = null, Hook<T>? action = null) =>
            Add(Native.ETHO_TRIGGER_ON, name, default, to, guard, action);

        /// <summary>A transition whose condition is asked once in each tick, after the updates.</summary>
        public TSelf When(Condition<T> condition, Target to, Hook<T>? action = null) =>
            Add(Native.ETHO_TRIGGER_WHEN, null, default, to, condition, action);

        /// <summary>The same, with only the context.</summary>
        public TSelf When(Func<T, bool> condition, Target to) => When(WithCall(condition), to);

        /// <summary>A transition for when a condition has been true for a duration or a number of ticks.</summary>
        public TSelf WhenFor(Condition<T> condition, Value time, Target to, Hook<T>? action = null) =>
            Add(Native.ETHO_TRIGGER_WHEN, null, time, to, condition, action);

        /// <summary>A transition for when the state has been active for a duration or a number of ticks.</summary>
        public TSelf After(Value time, Target to, Condition<T>? guard = null, Hook<T>? action = null) =>
            Add(Native.ETHO_TRIGGER_AFTER, null, time, to, guard, action);

        /// <summary>A transition that is tried after every step.</summary>
        public TSelf Always(Target to, Condition<T>? guard = null, Hook<T>? action = null) =>
            Add(Native.ETHO_TRIGGER_ALWAYS, null, default, to, guard, action);

        /// <summary>Runs on an event before any transition is tried.</summary>
        public TSelf Observe(string name, Hook<T> hook)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_observe(Handle.Raw, Scope.Name(name), Keeper.Callback(Wrap(hook))));
        }

        /// <summary>Keeps an event that nothing takes, and offers it again after each change of state.</summary>
        public TSelf Defer(string name)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_defer(Handle.Raw, Scope.Name(name)));
        }

        /// <summary>Removes this state's transitions that lead to a state.</summary>
        public TSelf RemoveTransitionsTo(string state)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_remove_transitions_to(Handle.Raw, Scope.Name(state)));
        }

        /// <summary>Removes this state's transitions on an event.</summary>
        public TSelf RemoveTransitionsOn(string name)
        {
            using var scope = new Scope(this);
            return Done(Native.etho_builder_remove_transitions_on(Handle.Raw, Scope.Name(name)));
        }

        /// <summary>Removes this state's hooks, labels and transitions. Its data and its children stay.</summary>
        public TSelf ClearBehaviour() => Done(Native.etho_builder_clear_behaviour(Handle.Raw));

        private protected TSelf Add(uint kind, Hook? hook) =>
            Done(Native.etho_builder_hook(Handle.Raw, kind, Keeper.Callback(hook)));

        private TSelf Add(uint trigger, string? name, Value time, Target to, Condition<T>? guard, Hook<T>? action)
        {
            using var scope = new Scope(this);
            var transition = new EthoTransition
            {
                size = (nuint)sizeof(EthoTransition),
                trigger = trigger,
                change = to.Change,
                @event = Scope.Name(name),
                time = time.ToNative(),
                target = Scope.Name(to.State),
                label = Scope.Name(to.Label),
                urgent = Convert.ToByte(to.IsUrgent),
            };
            var (test, code) = (Wrap(guard), Wrap(action));
            return Done(Native.etho_builder_transition(Handle.Raw, &transition, Keeper.Callback(test), Keeper.Callback(code)));
        }
    }
}
