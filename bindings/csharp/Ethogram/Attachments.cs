#nullable enable
using System;
using System.Collections.Generic;

namespace Ethogram
{
    /// <summary>
    /// The managed objects that belong to a world's agents: their contexts, and what their callbacks threw.
    /// </summary>
    internal sealed class Attachments
    {
        /// <summary>Every machine's spawn hook.</summary>
        public static readonly Hook Arrival = call => _ = call.Context;

        /// <summary>Every machine's despawn hook. What the agent threw is wanted until the call ends.</summary>
        public static readonly Hook Departure = call => call.Agent.World.Attachments.departed.Add(call.Agent.Id);

        private readonly List<ulong> departed = new List<ulong>();
        private readonly Dictionary<ulong, object?> contexts = new Dictionary<ulong, object?>();
        private readonly Dictionary<ulong, Exception> thrown = new Dictionary<ulong, Exception>();

        public Func<ContextRequest, object?>? Finder { get; set; }

        /// <summary>
        /// A new agent's hooks run before its spawn gives its handle. Every machine has a spawn hook that asks for
        /// the context, so the first unknown agent to ask is the new one.
        /// </summary>
        public (bool IsDue, object? Context) Newcomer { get; set; }

        public object? ContextOf(Call call)
        {
            if (!contexts.TryGetValue(call.Agent.Id, out object? context))
            {
                context = Newcomer.IsDue ? Newcomer.Context : Find(call.Machine, call.Name, call.Key);
                (contexts[call.Agent.Id], Newcomer) = (context, default);
            }
            return context;
        }

        public object? ContextOf(Agent agent) => contexts.TryGetValue(agent.Id, out object? context)
            ? context
            : contexts[agent.Id] = Find(agent.Machine, agent.Name, agent.Key);

        public void SetContext(ulong agent, object? context) => contexts[agent] = context;

        /// <summary>As in the engine, the first fault is the one that counts.</summary>
        public void Keep(ulong agent, Exception exception) => thrown.TryAdd(agent, exception);

        public Exception? ThrownBy(ulong agent) => thrown.GetValueOrDefault(agent);

        public void Forgive(ulong agent) => thrown.Remove(agent);

        public void ForgetTheDeparted()
        {
            foreach (ulong agent in departed)
            {
                contexts.Remove(agent);
                thrown.Remove(agent);
            }
            departed.Clear();
        }

        public void CopyFrom(Attachments other)
        {
            Copy(other.contexts, contexts);
            Copy(other.thrown, thrown);
        }

        // It allocates nothing once the copy has been as large.
        private static void Copy<T>(Dictionary<ulong, T> original, Dictionary<ulong, T> copy)
        {
            copy.Clear();
            foreach (KeyValuePair<ulong, T> entry in original)
            {
                copy.Add(entry.Key, entry.Value);
            }
        }

        private object? Find(string machine, string name, ulong key) =>
            Finder?.Invoke(new ContextRequest(machine, name, key));
    }
}
