#nullable enable
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Where a transition leads. A state's name converts into one.</summary>
    public readonly struct Target
    {
        private Target(uint change, string? state, string? label = null, bool isUrgent = false) =>
            (Change, State, Label, IsUrgent) = (change, state, label, isUrgent);

        /// <summary>Nowhere: the transition only runs its action.</summary>
        public static Target Stay => new Target(Native.ETHO_CHANGE_GOTO, null);

        /// <summary>Exits the top of the stack and resumes the next.</summary>
        public static Target Pop => new Target(Native.ETHO_CHANGE_POP, null);

        internal uint Change { get; }

        internal string? State { get; }

        internal string? Label { get; }

        internal bool IsUrgent { get; }

        /// <summary>A state.</summary>
        public static implicit operator Target(string state) => To(state);

        /// <summary>A state.</summary>
        public static Target To(string state) => new Target(Native.ETHO_CHANGE_GOTO, state);

        /// <summary>Leaves and enters a state, even if it is active.</summary>
        public static Target Restart(string state) => new Target(Native.ETHO_CHANGE_RESTART, state);

        /// <summary>Pauses the top of the stack and enters a state above it.</summary>
        public static Target Push(string state) => new Target(Native.ETHO_CHANGE_PUSH, state);

        /// <summary>Has its state start at a label.</summary>
        public Target At(string label) => new Target(Change, State, label, IsUrgent);

        /// <summary>Has the transition tried first, and lets it through any hold.</summary>
        public Target Urgent() => new Target(Change, State, Label, true);
    }
}
