#nullable enable
using Ethogram.Interop;

namespace Ethogram
{
    // What a callback can ask for. It is judged at once, and done when the step is complete.
    public readonly unsafe ref partial struct Call
    {
        /// <summary>Asks for a change to a state. Returns whether that is accepted.</summary>
        public bool Goto(string state, string? label = null)
        {
            using var scope = new Scope(null);
            return Accepted(Native.etho_call_goto(Raw, Scope.Name(state), Scope.Name(label)));
        }

        /// <summary>
        /// Asks to pause the top of the stack and enter a state above it. Returns whether that is accepted.
        /// </summary>
        public bool Push(string state, string? label = null)
        {
            using var scope = new Scope(null);
            return Accepted(Native.etho_call_push(Raw, Scope.Name(state), Scope.Name(label)));
        }

        /// <summary>Asks to exit the top of the stack and resume the next. Returns whether that is accepted.</summary>
        public bool Pop() => Accepted(Native.etho_call_pop(Raw));

        /// <summary>Asks to exit the whole stack. Returns whether that is accepted.</summary>
        public bool ClearStack() => Accepted(Native.etho_call_clear_stack(Raw));

        /// <summary>Pushes a state as soon as that is allowed.</summary>
        public Ticket QueuePush(string state, string? label = null)
        {
            using var scope = new Scope(null);
            EthoTicket ticket;
            Scope.Check(Native.etho_call_queue_push(Raw, Scope.Name(state), Scope.Name(label), &ticket));
            return new Ticket(ticket);
        }

        /// <summary>Starts another label of this code's state in place of the one that runs.</summary>
        public void Jump(string label)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_jump(Raw, Scope.Name(label)));
        }

        /// <summary>Ends every wait and host action of the states on the stack. Their labels go on.</summary>
        public void CancelWaits() => Scope.Check(Native.etho_call_cancel_waits(Raw));

        /// <summary>Ends the labels of the states on the stack, without FINISHED.</summary>
        public void StopLabels() => Scope.Check(Native.etho_call_stop_labels(Raw));

        /// <summary>Despawns the agent when this step is complete.</summary>
        public void Despawn() => Scope.Check(Native.etho_call_despawn(Raw));

        /// <summary>Delivers an event to this agent before it settles.</summary>
        public void Raise(string name, params Value[] payload)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_raise(Raw, Scope.Name(name), Scope.Values(payload)));
        }

        /// <summary>The same, with no array to collect.</summary>
        public void Raise(
            string name, Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(null);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            Scope.Check(Native.etho_call_raise(Raw, Scope.Name(name), payload));
        }

        /// <summary>Mails an event.</summary>
        public void Send(Agent to, string name, params Value[] payload)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_send(Raw, Scope.Id(to), Scope.Name(name), Scope.Values(payload)));
        }

        /// <summary>The same, with no array to collect.</summary>
        public void Send(
            Agent to, string name,
            Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(null);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            Scope.Check(Native.etho_call_send(Raw, Scope.Id(to), Scope.Name(name), payload));
        }

        /// <summary>Mails an event after a duration or a number of ticks.</summary>
        public void SendAfter(Value delay, Agent to, string name, params Value[] payload)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_send_after(Raw, delay.ToNative(), Scope.Id(to), Scope.Name(name), Scope.Values(payload)));
        }

        /// <summary>The same, with no array to collect.</summary>
        public void SendAfter(
            Value delay, Agent to, string name,
            Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(null);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            Scope.Check(Native.etho_call_send_after(Raw, delay.ToNative(), Scope.Id(to), Scope.Name(name), payload));
        }

        /// <summary>Mails an event to the other agents of this group.</summary>
        public void Broadcast(string name, params Value[] payload)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_broadcast(Raw, Scope.Name(name), Scope.Values(payload)));
        }

        /// <summary>The same, with no array to collect.</summary>
        public void Broadcast(
            string name, Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(null);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            Scope.Check(Native.etho_call_broadcast(Raw, Scope.Name(name), payload));
        }

        /// <summary>Mails an order to change to a state, whatever the receiver's guards and tables say.</summary>
        public void Force(Agent agent, string state)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_force(Raw, Scope.Id(agent), Scope.Name(state)));
        }

        /// <summary>Spawns an agent of a machine in the same library.</summary>
        public Agent Spawn(string machine, params (string Name, Value Value)[] values)
        {
            using var scope = new Scope(null);
            ulong agent;
            Scope.Check(Native.etho_call_spawn(Raw, Scope.Name(machine), Scope.Vars(values), &agent));
            return new Agent(Scope.World, agent);
        }

        private static bool Accepted(uint status)
        {
            Scope.Check(status == Native.ETHO_ERROR_REFUSED ? Native.ETHO_OK : status);
            return status == Native.ETHO_OK;
        }
    }
}
