#nullable enable
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>What became of an event.</summary>
    public enum Delivery : uint
    {
        /// <summary>Nothing took it.</summary>
        Dropped = Native.ETHO_DELIVERY_DROPPED,
        /// <summary>A transition or a waiting label took it.</summary>
        Taken = Native.ETHO_DELIVERY_TAKEN,
        /// <summary>A state keeps it for later.</summary>
        Deferred = Native.ETHO_DELIVERY_DEFERRED,
    }

    // What the host can tell an agent to do. If the agent faults on the way, the call throws.
    public readonly unsafe partial struct Agent
    {
        /// <summary>Queues an event for its next turn.</summary>
        public void Send(string name, params Value[] payload)
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_send(World.Raw, Id, Scope.Name(name), Scope.Values(payload)), Id);
        }

        /// <summary>The same, with no array to collect.</summary>
        public void Send(
            string name, Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(World);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            World.Check(Native.etho_agent_send(World.Raw, Id, Scope.Name(name), payload), Id);
        }

        /// <summary>Delivers an event now.</summary>
        public Delivery Dispatch(string name, params Value[] payload)
        {
            using var scope = new Scope(World);
            uint delivery;
            World.Check(Native.etho_agent_dispatch(World.Raw, Id, Scope.Name(name), Scope.Values(payload), &delivery), Id);
            return (Delivery)delivery;
        }

        /// <summary>The same, with no array to collect.</summary>
        public Delivery Dispatch(
            string name, Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(World);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            uint delivery;
            World.Check(Native.etho_agent_dispatch(World.Raw, Id, Scope.Name(name), payload, &delivery), Id);
            return (Delivery)delivery;
        }

        /// <summary>Replaces the top of its stack. Returns whether its machine permits that.</summary>
        public bool Goto(string state, string? label = null)
        {
            using var scope = new Scope(World);
            return World.Accepted(Native.etho_agent_goto(World.Raw, Id, Scope.Name(state), Scope.Name(label)), Id);
        }

        /// <summary>
        /// Pauses the top of its stack and enters a state above it. Returns whether its machine permits that.
        /// </summary>
        public bool Push(string state, string? label = null)
        {
            using var scope = new Scope(World);
            return World.Accepted(Native.etho_agent_push(World.Raw, Id, Scope.Name(state), Scope.Name(label)), Id);
        }

        /// <summary>Exits the top of its stack and resumes the next. Returns whether that is permitted.</summary>
        public bool Pop()
        {
            using var scope = new Scope(World);
            return World.Accepted(Native.etho_agent_pop(World.Raw, Id), Id);
        }

        /// <summary>Exits its whole stack, and resumes nothing. Returns whether that is permitted.</summary>
        public bool ClearStack()
        {
            using var scope = new Scope(World);
            return World.Accepted(Native.etho_agent_clear_stack(World.Raw, Id), Id);
        }

        /// <summary>Exits its whole stack and enters a state, whatever its machine says.</summary>
        public void Force(string state, string? label = null)
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_force(World.Raw, Id, Scope.Name(state), Scope.Name(label)), Id);
        }

        /// <summary>Makes a state all that is on its stack, and runs no hook.</summary>
        public void SetState(string state, string? label = null)
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_set_state(World.Raw, Id, Scope.Name(state), Scope.Name(label)), Id);
        }

        /// <summary>Pushes a state as soon as that is permitted, which may be now.</summary>
        public Ticket QueuePush(string state, string? label = null)
        {
            using var scope = new Scope(World);
            EthoTicket ticket;
            World.Check(Native.etho_agent_queue_push(World.Raw, Id, Scope.Name(state), Scope.Name(label), &ticket), Id);
            return new Ticket(ticket);
        }

        /// <summary>Ends every wait and host action of the states on its stack. Their labels go on.</summary>
        public void CancelWaits()
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_cancel_waits(World.Raw, Id), Id);
        }

        /// <summary>Ends the labels of the states on its stack, without FINISHED.</summary>
        public void StopLabels()
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_stop_labels(World.Raw, Id), Id);
        }

        /// <summary>Exits all its states and starts it again, also if it has ended or faulted.</summary>
        public void Reset()
        {
            using var scope = new Scope(World);
            if (Status == AgentStatus.Faulted)
            {
                World.Attachments.Forgive(Id);
            }
            World.Check(Native.etho_agent_reset(World.Raw, Id), Id);
        }

        /// <summary>Exits all its states and removes it.</summary>
        public void Despawn()
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_despawn(World.Raw, Id), Id);
        }
    }
}
