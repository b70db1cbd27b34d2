#nullable enable
using System;
using System.Collections.Generic;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Why a state is entered, left, paused or resumed.</summary>
    public sealed unsafe class Cause
    {
        private readonly string description;

        private Cause(EthoCause* raw)
        {
            (Operation, Event) = (Scope.Read(raw->operation)!, Scope.Read(raw->@event));
            (From, To) = (Scope.Read(raw->from), Scope.Read(raw->to));
            description = Scope.Read(raw->description)!;
        }

        /// <summary>What was asked, such as "goto", "push" or "pop".</summary>
        public string Operation { get; }

        /// <summary>The innermost state that the change leaves or pauses.</summary>
        public string? From { get; }

        /// <summary>The state that it targets, or that a pop resumes.</summary>
        public string? To { get; }

        /// <summary>The event that was being handled.</summary>
        public string? Event { get; }

        /// <summary>One line, with its place in the source.</summary>
        public override string ToString() => description;

        internal static Cause? Read(EthoCause* raw) => raw == null ? null : new Cause(raw);
    }

    /// <summary>One thing that happened to an agent.</summary>
    public sealed unsafe class Record
    {
        private readonly string description;

        internal Record(EthoRecord* raw)
        {
            (Kind, description) = (Scope.Read(raw->kind)!, Scope.Read(raw->description)!);
            (Agent, Name, Machine) = (new Agent(Scope.World, raw->agent), Scope.Read(raw->name)!, Scope.Read(raw->machine)!);
            (State, Event, Action) = (Scope.Read(raw->state), Scope.Read(raw->@event), Scope.Read(raw->action));
            (Text, Cause) = (Scope.Read(raw->text), Cause.Read(raw->cause));
            (Tick, Time, IsReplay) = (raw->tick, Value.Span(raw->time), raw->is_replay != 0);
            var values = new Value[raw->values.count];
            for (int index = 0; index < values.Length; index++)
            {
                values[index] = Value.From(raw->values.items[index]);
            }
            Values = values;
        }

        /// <summary>What happened, such as "enter" or "action_start". These names are stable.</summary>
        public string Kind { get; }

        /// <summary>To whom.</summary>
        public Agent Agent { get; }

        /// <summary>The agent's name.</summary>
        public string Name { get; }

        /// <summary>The name of its machine.</summary>
        public string Machine { get; }

        /// <summary>The state that changed, that a refused change targeted, or whose code ran.</summary>
        public string? State { get; }

        /// <summary>The event that was delivered, deferred or dropped.</summary>
        public string? Event { get; }

        /// <summary>The host action that started, finished or was cancelled.</summary>
        public string? Action { get; }

        /// <summary>What was logged, or the reason for a refusal, a fault or a dropped event.</summary>
        public string? Text { get; }

        /// <summary>Why a state changed.</summary>
        public Cause? Cause { get; }

        /// <summary>
        /// An event's payload, the arguments of an action that starts, or the result of one that ends.
        /// </summary>
        public IReadOnlyList<Value> Values { get; }

        /// <summary>How many ticks the agent's group had begun.</summary>
        public ulong Tick { get; }

        /// <summary>The time on the agent's clock.</summary>
        public TimeSpan Time { get; }

        /// <summary>Whether the tick is played again after a restore.</summary>
        public bool IsReplay { get; }

        /// <summary>A short line for people, such as "enter Patrol".</summary>
        public override string ToString() => description;
    }
}
