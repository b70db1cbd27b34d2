#nullable enable
using System;

namespace Ethogram
{
    /// <summary>
    /// Turns callbacks that take a context into plain ones. The builders must have no lambdas of their own: they are
    /// generic in themselves, and Mono crashes on the closure of such a class after a domain reload.
    /// </summary>
    internal static class Contextual
    {
        public static readonly Hook IsValid = call => call.Return(call.ContextAs<IContext>().IsValid);

        public static Hook? Wrap<T>(Hook<T>? hook) where T : class =>
            hook == null ? null : call => hook(call.ContextAs<T>(), call);

        public static Hook Wrap<T>(Action<T> hook) where T : class => call => hook(call.ContextAs<T>());

        public static Hook? Wrap<T>(Condition<T>? condition) where T : class =>
            condition == null ? null : call => call.Return(condition(call.ContextAs<T>(), call));

        public static HostAction Wrap<T>(HostAction<T> action) where T : class =>
            call => action(call.ContextAs<T>(), call);

        public static Condition<T> WithCall<T>(Func<T, bool> condition) => (context, _) => condition(context);

        public static Action<StateBuilder<T>> Adding<T>(Func<T, bool> condition, Target to) where T : class =>
            state => state.When(condition, to);

        public static Action<StateBuilder<T>> Removing<T>(string to) where T : class =>
            state => state.RemoveTransitionsTo(to);
    }
}
