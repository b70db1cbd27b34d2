#nullable enable
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Code that is run for its effects. If it throws, its agent faults, as with every callback.</summary>
    public delegate void Hook(Call call);

    /// <summary>An extern function.</summary>
    public delegate Value HostFunction(Call call);

    /// <summary>An action, which is called when a label awaits it, and again for as long as it is running.</summary>
    public delegate Progress HostAction(Call call);

    /// <summary>Why an action's callback is being called.</summary>
    public enum Phase : uint
    {
        /// <summary>It is no action's.</summary>
        None = Native.ETHO_PHASE_NONE,
        /// <summary>A label has just begun to await it.</summary>
        Start = Native.ETHO_PHASE_START,
        /// <summary>It was running in an earlier tick.</summary>
        Poll = Native.ETHO_PHASE_POLL,
        /// <summary>It was pending in a save that has just been loaded. No time has passed: answer as before.</summary>
        Restored = Native.ETHO_PHASE_RESTORED,
        /// <summary>Nothing waits for it any more.</summary>
        Cancel = Native.ETHO_PHASE_CANCEL,
    }

    /// <summary>How far an action has got.</summary>
    public readonly unsafe struct Progress
    {
        private readonly Value result;
        private readonly bool isRunning, isWaiting;

        private Progress(Value result = default, bool isRunning = false, bool isWaiting = false) =>
            (this.result, this.isRunning, this.isWaiting) = (result, isRunning, isWaiting);

        /// <summary>Call it again in the next tick.</summary>
        public static Progress Running => new Progress(isRunning: true);

        /// <summary>Do not call it again: the host will give its ticket to <see cref="World.Finish"/>.</summary>
        public static Progress Waiting => new Progress(isWaiting: true);

        /// <summary>It has ended, with this result if it has one.</summary>
        public static Progress Done(Value result = default) => new Progress(result);

        internal void Answer(Call call)
        {
            if (isRunning || isWaiting)
            {
                Scope.Check(isRunning ? Native.etho_call_poll_again(call.Raw) : Native.etho_call_finish_later(call.Raw));
            }
            else
            {
                call.Return(result);
            }
        }
    }

    /// <summary>Names one host action or one queued push. Once that is over or cancelled, it matches nothing.</summary>
    public readonly struct Ticket
    {
        internal Ticket(EthoTicket raw) => Raw = raw;

        internal EthoTicket Raw { get; }
    }

    /// <summary>A host action that an agent awaits.</summary>
    public sealed unsafe class PendingAction
    {
        internal PendingAction(EthoAction* raw) => (Name, Ticket) = (Scope.Read(raw->name)!, new Ticket(raw->ticket));

        /// <summary>The action's name.</summary>
        public string Name { get; }

        /// <summary>What <see cref="World.Finish"/> takes.</summary>
        public Ticket Ticket { get; }
    }
}
