#nullable enable
using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>An error that stopped one agent.</summary>
    public sealed unsafe class Fault
    {
        private readonly string description;

        internal Fault(World world, EthoFault* raw)
        {
            (Agent, Exception) = (new Agent(world, raw->agent), world.Attachments.ThrownBy(raw->agent));
            (State, Message) = (Scope.Read(raw->state), Scope.Read(raw->message)!);
            description = Scope.Read(raw->description)!;
        }

        /// <summary>The agent that stopped.</summary>
        public Agent Agent { get; }

        /// <summary>The state whose code failed, or null if it was the machine's own.</summary>
        public string? State { get; }

        /// <summary>What went wrong.</summary>
        public string Message { get; }

        /// <summary>What a callback threw, if that was the cause.</summary>
        public Exception? Exception { get; }

        /// <summary>The message, with the agent, the state and the source line.</summary>
        public override string ToString() => description;
    }
}
