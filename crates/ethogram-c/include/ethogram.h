// Ethogram's C API. It is generated from the Rust source; do not edit it.
//
// - A function returns an EthoStatus, and writes its results through its last parameters only when
//   that is ETHO_OK. etho_last_error says why it was not.
// - A pointer may be null only where that is said. Strings are UTF-8. What is passed in is copied.
// - Handles are freed with etho_free. A handle that is stale or of the wrong kind is a status.
// - Strings, arrays and structs that a function gives out are the library's. They last until the
//   same thread next calls a function that gives out any, or returns from the callback that it is in.
// - Only a struct that says so may gain fields, at its end. If it starts with `size`, zero it and set
//   that to its sizeof. Any other such struct is made by the library: use it through its pointer.
// - A later release may give a status, a constant or a name that this header lacks. Treat any status
//   but ETHO_OK as a failure, and give each switch a default.
// - Any thread may use any handle. Callbacks run on the thread that called into the world, and their
//   data is destroyed on the one that frees its last user.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Defines or edits one machine. A call adds to the innermost scope that is open, or else to the
// machine, which is its own outermost state. Names are checked when it is built.
typedef struct EthoBuilder EthoBuilder;

// Definitions of machines, and the callbacks for the externs that they declare.
typedef struct EthoLibrary EthoLibrary;

// Machines that are ready to run. They never change, so any worlds and threads may share them.
typedef struct EthoMachines EthoMachines;

// All that was in a world at one moment, for rollback. It cannot leave the process.
typedef struct EthoSnapshot EthoSnapshot;

// Plays each frame several times over, to find what a rollback would get wrong.
typedef struct EthoSyncTest EthoSyncTest;

// Any number of agents, of any number of machines. It takes one call at a time.
typedef struct EthoWorld EthoWorld;

// How a call ended. Later releases may add failures. See `etho_last_error`.
typedef uint32_t EthoStatus;

// An agent in a world, or 0 for none. It goes stale when the agent despawns.
typedef uint64_t EthoAgent;

// A type of the language, which says what an `EthoValue` holds.
typedef uint32_t EthoType;

// A truth value in a struct: 0 or 1.
typedef uint8_t EthoBool;

// Bytes that need not end in a NUL. Text that the library gives out does, after its `length`.
typedef struct EthoBytes {
    const char *data;
    size_t length;
} EthoBytes;

// What a list, a map or a record holds. With a `count` of 0, `items` may be null.
typedef struct EthoParts {
    const struct EthoValue *items;
    size_t count;
} EthoParts;

// The contents of an `EthoValue`. Each `EthoType` names its member.
typedef union EthoData {
    EthoBool boolean;
    int64_t integer;
    float number;
    int64_t nanoseconds;
    float vector[3];
    struct EthoBytes text;
    EthoAgent agent;
    // Room for later types, the same on every platform.
    uint64_t reserved[2];
    struct EthoParts parts;
} EthoData;

// A value of any type. `etho_int` and its kin make one.
typedef struct EthoValue {
    EthoType kind;
    union EthoData data;
} EthoValue;

// An event's payload, or a call's arguments. With a `count` of 0, `items` may be null.
typedef struct EthoValues {
    const struct EthoValue *items;
    size_t count;
} EthoValues;

// Why an action's callback is being called. It will be given no others unless it asks for them.
typedef uint32_t EthoPhase;

// Names one host action or one queued push. All zeros is none.
typedef struct EthoTicket {
    // The first is its agent.
    uint64_t bits[3];
} EthoTicket;

// One call of a callback. It lasts until the callback returns, and is for that thread only.
// It may gain fields.
typedef struct EthoCall {
    // What the world was made with.
    void *host;
    // The agent that is running.
    EthoAgent agent;
    // The number that ties the agent to the game's own object.
    uint64_t key;
    // An extern's arguments. For a builder's callback, the payload of the event being delivered.
    struct EthoValues arguments;
    // The length of the tick in seconds, or with a `rate`, the time since the last update.
    float dt;
    // In an action, why it is being called.
    EthoPhase phase;
    // In an action, what `etho_world_finish` takes.
    struct EthoTicket ticket;
    // In an action, what it last gave to `etho_call_set_memo`.
    struct EthoValue memo;
} EthoCall;

// UTF-8 that ends in a NUL.
typedef const char *EthoString;

// Why a state is entered, left, paused or resumed. A string that does not apply is null.
// It may gain fields.
typedef struct EthoCause {
    // "start", "goto", "push", "pop", "clear_stack", "force", "set", "reset", "despawn" or "migrate".
    const char *operation;
    // The innermost state that the change leaves or pauses.
    const char *from;
    // The state that it targets, or that a pop resumes.
    const char *to;
    // The event that was being handled.
    const char *event;
    // For people, such as "when health <= 0 -> Dead (guard.fsm:12)".
    const char *description;
} EthoCause;

// What a callback seldom needs. A string that does not apply is null. It may gain fields.
typedef struct EthoCallInfo {
    // The agent's name.
    const char *name;
    // The name of its machine.
    const char *machine;
    // The state whose code this is.
    const char *state;
    // The event that is being delivered.
    const char *event;
    // Why the states are changing, or null.
    const struct EthoCause *cause;
    // How many ticks the agent's group has begun.
    uint64_t tick;
    // The agent's clock, in nanoseconds.
    int64_t now;
    // How long `state` has run, in nanoseconds.
    int64_t elapsed;
    // Whether the tick is played again after `etho_world_restore`.
    EthoBool is_replay;
} EthoCallInfo;

// A value for a parameter or a variable of a new agent.
typedef struct EthoVar {
    EthoString name;
    struct EthoValue value;
} EthoVar;

// The values for a new agent. With a `count` of 0, `items` may be null.
typedef struct EthoVars {
    const struct EthoVar *items;
    size_t count;
} EthoVars;

// An `import` whose text the host must find. It may gain fields.
typedef struct EthoImport {
    // What follows `import`, without quotes.
    const char *name;
    // The name of the source that has the `import`.
    const char *importer;
    // A file's name joined to its importer's folder, with `..` resolved; or a module's name.
    const char *path;
    // 1 for `import tools`, and 0 for `import "tools.fsm"`.
    EthoBool is_module;
} EthoImport;

// A resolver's answer, which starts as all null. What it points to must last until the resolver is
// next called or destroyed. It may gain fields.
typedef struct EthoSource {
    // If it stays null, there is no such source.
    struct EthoBytes text;
    // A source is read once for each name. If it stays null, it is the import's `path`.
    EthoString name;
} EthoSource;

// The host's data for a callback. The library owns it from the call that it is passed to, even
// if that fails, and calls `destroy` once when nothing can call the callback any more.
typedef struct EthoUser {
    // The first argument of each call.
    void *data;
    // It may be null.
    void (*destroy)(void *data);
} EthoUser;

// Finds imports. It must return: no exception and no `longjmp`.
typedef struct EthoResolver {
    void (*function)(void *data, const struct EthoImport *wanted, struct EthoSource *found);
    struct EthoUser user;
} EthoResolver;

// A function, an action, a hook or a condition. It must return: no exception and no `longjmp`.
typedef struct EthoCallback {
    // It answers through `etho_call_return` and its kin.
    void (*function)(void *data, const struct EthoCall *call);
    struct EthoUser user;
} EthoCallback;

// When a hook runs.
typedef uint32_t EthoHook;

// What `etho_builder_begin_state` opens.
typedef uint32_t EthoStateKind;

// What `etho_builder_begin_block` opens.
typedef uint32_t EthoBlockKind;

// What makes a transition fire.
typedef uint32_t EthoTrigger;

// What a transition does.
typedef uint32_t EthoChange;

// A transition. The fields that do not apply are zero. It may gain fields.
typedef struct EthoTransition {
    // `sizeof(EthoTransition)`.
    size_t size;
    // What makes it fire.
    EthoTrigger trigger;
    // What it does.
    EthoChange change;
    // The event that it is on.
    EthoString event;
    // A duration, or an int of ticks.
    struct EthoValue time;
    // The state that it leads to.
    EthoString target;
    // The label that the target starts at.
    EthoString label;
    // Whether it is tried first, and passes any hold.
    EthoBool urgent;
} EthoTransition;

// How to make a world. It may gain fields.
typedef struct EthoWorldOptions {
    // `sizeof(EthoWorldOptions)`.
    size_t size;
    // The same seed, inputs and steps always give the same run.
    uint64_t seed;
    // Each `EthoCall` in this world has it.
    void *host;
} EthoWorldOptions;

// Where an agent is in its life.
typedef uint32_t EthoAgentStatus;

// An error that stopped one agent. It may gain fields.
typedef struct EthoFault {
    // The agent that stopped.
    EthoAgent agent;
    // The state whose code failed, or null if it was the machine's own.
    const char *state;
    // What went wrong, such as the reason that was given to `etho_call_fault`.
    const char *message;
    // For people: the message, with the agent, the state and the source line.
    const char *description;
} EthoFault;

// Names of states.
typedef struct EthoNames {
    const char *const *items;
    size_t count;
} EthoNames;

// A host action that an agent awaits. It may gain fields.
typedef struct EthoAction {
    // The action's name.
    const char *name;
    // What `etho_world_finish` takes.
    struct EthoTicket ticket;
} EthoAction;

// Host actions.
typedef struct EthoActions {
    const struct EthoAction *const *items;
    size_t count;
} EthoActions;

// An agent at one moment. It may gain fields.
typedef struct EthoAgentInfo {
    // Its name in traces and faults.
    const char *name;
    // The name of its machine.
    const char *machine;
    // The name of its group.
    const char *group;
    // What stopped it, or null.
    const struct EthoFault *fault;
    // All its active states, in source order.
    struct EthoNames active;
    // The top-level states on its stack, from the top down.
    struct EthoNames stack;
    // Those that it awaits, in its paused states too.
    struct EthoActions actions;
    // The number that ties it to the game's own object.
    uint64_t key;
    // Its clock, in nanoseconds.
    int64_t now;
} EthoAgentInfo;

// What became of an event.
typedef uint32_t EthoDelivery;

// A bound on what all the agents of a world may do.
typedef uint32_t EthoLimit;

// One thing that happened to an agent. It lasts until the observer returns. A pointer that does not
// apply is null. It may gain fields.
typedef struct EthoRecord {
    // "spawn", "enter", "exit", "pause", "resume", "set", "event", "deferred", "dropped", "refused",
    // "log", "action_start", "action_finish", "action_cancel", "fault", "end" or "despawn".
    const char *kind;
    // For people, such as "enter Patrol".
    const char *description;
    // The agent's name.
    const char *name;
    // The name of its machine.
    const char *machine;
    // The state that changed, that a refused change targeted, or whose code ran.
    const char *state;
    // The event that was delivered, deferred or dropped.
    const char *event;
    // The host action that started, finished or was cancelled.
    const char *action;
    // What was logged, or the reason for a refusal, a fault or a dropped event.
    const char *text;
    // Why a state changed, or what asked for a change that was refused.
    const struct EthoCause *cause;
    // An event's payload, the arguments of an action that starts, or the result of one that ends.
    struct EthoValues values;
    // To whom it happened.
    EthoAgent agent;
    // The agent's key.
    uint64_t key;
    // How many ticks the agent's group had begun.
    uint64_t tick;
    // The agent's clock, in nanoseconds.
    int64_t time;
    // Whether the tick is played again after `etho_world_restore`.
    EthoBool is_replay;
} EthoRecord;

// Is told of records. It must return: no exception and no `longjmp`.
typedef struct EthoObserver {
    void (*function)(void *data, const struct EthoRecord *record);
    struct EthoUser user;
} EthoObserver;

// Agents. With a `count` of 0, `items` may be null.
typedef struct EthoAgents {
    const EthoAgent *items;
    size_t count;
} EthoAgents;

// The machines that agents go on in, which are matched by name.
typedef struct EthoMachinesList {
    const struct EthoMachines *const *items;
    size_t count;
} EthoMachinesList;

// What did not carry over as it was, in a load or a reload. It may gain fields.
typedef struct EthoMigration {
    // How many things had to be adjusted.
    size_t adjustment_count;
    // For people: a line for each.
    const char *description;
    // The agents that were loaded or reloaded, in spawn order.
    struct EthoAgents agents;
    // The handle that each of those had before. They differ only after `etho_world_load_agents`.
    struct EthoAgents former_agents;
} EthoMigration;

// What a new agent is given. Any field but `size` may be zero. It may gain fields.
typedef struct EthoSpawnOptions {
    // `sizeof(EthoSpawnOptions)`.
    size_t size;
    // Its name in traces and faults.
    EthoString name;
    // A group other than its machine's.
    EthoString group;
    // Values for its parameters, and for variables in place of their initial ones.
    struct EthoVars vars;
    // A number that ties it to the game's own object.
    uint64_t key;
    // Whether it keeps its last 100 changes, for `etho_agent_history`.
    EthoBool keep_history;
} EthoSpawnOptions;

// Makes every change that one frame makes to the world and the game, by the usual calls. It must
// return: no exception and no `longjmp`.
typedef struct EthoFrame {
    void (*function)(void *data, const void *input);
    struct EthoUser user;
} EthoFrame;

// Faults, in the order in which they happened.
typedef struct EthoFaults {
    const struct EthoFault *const *items;
    size_t count;
} EthoFaults;

// Something that came to nothing and is probably a mistake, such as an event whose name no machine
// knows. It may gain fields.
typedef struct EthoWarning {
    // The first agent that lost mail, if that is what happened, or else 0.
    EthoAgent agent;
    // For people: what came to nothing, and how often.
    const char *description;
} EthoWarning;

// Warnings, each once.
typedef struct EthoWarnings {
    const struct EthoWarning *const *items;
    size_t count;
} EthoWarnings;

// It worked.
#define ETHO_OK 0

// A pointer that is needed is null.
#define ETHO_ERROR_NULL 1

// An argument makes no sense, or the call does not in this place.
#define ETHO_ERROR_INVALID 2

// The handle was freed, the agent has despawned, or the callback has returned.
#define ETHO_ERROR_STALE 3

// A value or a handle is not of the type that is needed.
#define ETHO_ERROR_WRONG_TYPE 4

// The object is in another call: one that ran this callback, or one on another thread.
#define ETHO_ERROR_BUSY 5

// There is no machine, state, label, event or variable of that name.
#define ETHO_ERROR_UNKNOWN_NAME 6

// Machines cannot be read, built or linked. The message lists every reason.
#define ETHO_ERROR_DEFINITION 7

// The agent's machine does not permit the change now.
#define ETHO_ERROR_REFUSED 8

// The call was carried out, and an agent faulted in it.
#define ETHO_ERROR_FAULT 9

// A limit was reached.
#define ETHO_ERROR_LIMIT 10

// The bytes are no save, or are cut short or damaged.
#define ETHO_ERROR_BAD_SAVE 11

// The save is from a newer release.
#define ETHO_ERROR_NEWER_SAVE 12

// A source cannot be read, or is neither UTF-8 nor UTF-16 with a byte-order mark.
#define ETHO_ERROR_FILE 13

// Ethogram has a bug. The object that it met the bug in can only be freed.
#define ETHO_ERROR_INTERNAL 14

// A frame of a sync test went differently when it was played again.
#define ETHO_ERROR_DESYNC 15

// No value.
#define ETHO_TYPE_NOTHING 0

// `boolean`.
#define ETHO_TYPE_BOOL 1

// `integer`. It serves as a float too, and as a time it counts ticks.
#define ETHO_TYPE_INT 2

// `number`.
#define ETHO_TYPE_FLOAT 3

// `nanoseconds`.
#define ETHO_TYPE_DURATION 4

// The first two of `vector`.
#define ETHO_TYPE_VEC2 5

// `vector`.
#define ETHO_TYPE_VEC3 6

// `text`, in UTF-8. An enum's variant is its name.
#define ETHO_TYPE_TEXT 7

// `agent`.
#define ETHO_TYPE_AGENT 8

// `parts`, which are its items.
#define ETHO_TYPE_LIST 9

// `parts`, which are its keys and values by turns.
#define ETHO_TYPE_MAP 10

// `parts`, which are the names of its fields, as texts, and their values by turns.
#define ETHO_TYPE_RECORD 11

// It is no action's.
#define ETHO_PHASE_NONE 0

// A label has just begun to await it.
#define ETHO_PHASE_START 1

// It called `etho_call_poll_again` in an earlier tick.
#define ETHO_PHASE_POLL 2

// It was pending in a save that has just been loaded. No time has passed: answer as before.
#define ETHO_PHASE_RESTORED 3

// Nothing waits for it any more. It has its ticket and its memo, and no arguments.
#define ETHO_PHASE_CANCEL 4

// A state is entered.
#define ETHO_HOOK_ENTER 0

// In each tick while a state is active.
#define ETHO_HOOK_UPDATE 1

// A state is left.
#define ETHO_HOOK_EXIT 2

// A state is pushed above this one.
#define ETHO_HOOK_PAUSE 3

// The state above this one is popped.
#define ETHO_HOOK_RESUME 4

// An agent is about to enter its first states.
#define ETHO_HOOK_SPAWN 5

// An agent has left its last state for good.
#define ETHO_HOOK_DESPAWN 6

// A condition, at the start of each turn. An agent for which it is false is despawned.
#define ETHO_HOOK_VALID_WHILE 7

// A state. The first is the initial one, unless `etho_builder_initial` names another.
#define ETHO_STATE_NORMAL 0

// A state whose children are all active together.
#define ETHO_STATE_PARALLEL 1

// A state whose entry finishes its parent, or directly in a machine, ends the agent.
#define ETHO_STATE_FINAL 2

// A target that stands for the child that was active when its parent was last left.
#define ETHO_STATE_HISTORY 3

// The same, for all that was active at any depth.
#define ETHO_STATE_DEEP_HISTORY 4

// Several steps as one, such as one branch of `ETHO_BLOCK_ALL` or `ETHO_BLOCK_RACE`.
#define ETHO_BLOCK_PLAIN 0

// Steps that repeat until the state is left.
#define ETHO_BLOCK_LOOP 1

// While these run, nothing but they and urgent transitions may leave or pause the state.
#define ETHO_BLOCK_HOLD 2

// Steps that run side by side, until all have ended.
#define ETHO_BLOCK_ALL 3

// Steps that run side by side, until one has ended.
#define ETHO_BLOCK_RACE 4

// Steps for when the condition of the `etho_builder_begin_if` just before is false.
#define ETHO_BLOCK_ELSE 5

// Its `event`.
#define ETHO_TRIGGER_ON 0

// Its guard, which is asked once in each tick. With a `time`, it must be true for that long.
#define ETHO_TRIGGER_WHEN 1

// The state has been active for its `time`.
#define ETHO_TRIGGER_AFTER 2

// It is tried after every step.
#define ETHO_TRIGGER_ALWAYS 3

// It goes to its `target`, or with none, only runs its action.
#define ETHO_CHANGE_GOTO 0

// It leaves and enters its `target`, even if that is active.
#define ETHO_CHANGE_RESTART 1

// It pushes its `target`.
#define ETHO_CHANGE_PUSH 2

// It pops.
#define ETHO_CHANGE_POP 3

// It is gone, and its handle is stale.
#define ETHO_AGENT_DESPAWNED 0

// An agent of another group has spawned it, and it starts in its own group's next tick.
#define ETHO_AGENT_STARTING 1

// It takes its turns.
#define ETHO_AGENT_RUNNING 2

// It entered a top-level final state. It can be read, and does nothing more.
#define ETHO_AGENT_ENDED 3

// A fault stopped it. It does nothing until it is reset or despawned.
#define ETHO_AGENT_FAULTED 4

// Nothing took it.
#define ETHO_DELIVERY_DROPPED 0

// A transition or a waiting label took it.
#define ETHO_DELIVERY_TAKEN 1

// A state keeps it for later.
#define ETHO_DELIVERY_DEFERRED 2

// The work of one tick, or of another call, counted in instructions.
#define ETHO_LIMIT_WORK 0

// The agents at which scripts can spawn no more.
#define ETHO_LIMIT_AGENTS 1

// The events, and fields of them, that wait with the agents of one machine in one group.
#define ETHO_LIMIT_LETTERS 2

// The bytes of the texts and collections that agents hold.
#define ETHO_LIMIT_MEMORY 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last call that failed did. It is never null, and lasts until the next failure.
const char *etho_last_error(void);

// The library's release, such as "0.1.0".
const char *etho_version(void);

// Frees a handle of any kind, in any order: each object keeps what it needs of the others. No
// hook runs. Null does nothing.
EthoStatus etho_free(const void *handle);

// The nanoseconds in a number of seconds. One that is exactly a `float` means the decimal that it
// prints as, so 0.7f is 700 ms. The result saturates, and is 0 for NaN.
int64_t etho_nanoseconds_in(double seconds);

// Gives the result of a function, a condition, or an action that ends. One of the wrong type
// faults the agent when the callback returns.
EthoStatus etho_call_return(const struct EthoCall *call, struct EthoValue result);

// Has an action called again in the next tick. Otherwise it ends when its callback returns.
EthoStatus etho_call_poll_again(const struct EthoCall *call);

// Has an action wait, uncalled, until its ticket is given to `etho_world_finish`.
EthoStatus etho_call_finish_later(const struct EthoCall *call);

// Keeps a value until an action's next call. It is saved and rolled back with the agent.
EthoStatus etho_call_set_memo(const struct EthoCall *call, struct EthoValue memo);

// Stops the agent, and no other.
EthoStatus etho_call_fault(const struct EthoCall *call, EthoString reason);

// Adds a line to the trace.
EthoStatus etho_call_log(const struct EthoCall *call, EthoString text);

// Gives the names, the times and the cause of a call.
EthoStatus etho_call_info(const struct EthoCall *call, const struct EthoCallInfo **info);

// Whether a state is active.
EthoStatus etho_call_is_in(const struct EthoCall *call, EthoString state, bool *active);

// Reads a variable. A state's data is named like "Patrol.laps".
EthoStatus etho_call_get(const struct EthoCall *call, EthoString variable, struct EthoValue *value);

// Writes a variable.
EthoStatus etho_call_set(const struct EthoCall *call, EthoString variable, struct EthoValue value);

// Reads a `shared` value.
EthoStatus etho_call_shared(const struct EthoCall *call, EthoString name, struct EthoValue *value);

// Changes the agent's key, as when a script has spawned it. This call's `key` stays.
EthoStatus etho_call_set_key(const struct EthoCall *call, uint64_t key);

// The next number of the agent's own stream, from `low` up to but not including `high`.
EthoStatus etho_call_random(const struct EthoCall *call, float low, float high, float *number);

// The same for whole numbers, with both ends included.
EthoStatus etho_call_random_int(const struct EthoCall *call,
                                int64_t low,
                                int64_t high,
                                int64_t *number);

// Asks for a change to a state. `label` may be null.
EthoStatus etho_call_goto(const struct EthoCall *call, EthoString state, EthoString label);

// Asks to pause the top of the stack and enter a state above it. `label` may be null.
EthoStatus etho_call_push(const struct EthoCall *call, EthoString state, EthoString label);

// Pushes a state as soon as that is allowed. `label` and `ticket` may be null.
EthoStatus etho_call_queue_push(const struct EthoCall *call,
                                EthoString state,
                                EthoString label,
                                struct EthoTicket *ticket);

// Asks to exit the top of the stack and resume the next.
EthoStatus etho_call_pop(const struct EthoCall *call);

// Asks to exit the whole stack.
EthoStatus etho_call_clear_stack(const struct EthoCall *call);

// Starts another label of this code's state in place of the one that runs.
EthoStatus etho_call_jump(const struct EthoCall *call, EthoString label);

// Ends every wait and host action of the states on the stack. Their labels go on.
EthoStatus etho_call_cancel_waits(const struct EthoCall *call);

// Ends the labels of the states on the stack, without `FINISHED`.
EthoStatus etho_call_stop_labels(const struct EthoCall *call);

// Despawns the agent when this step is complete.
EthoStatus etho_call_despawn(const struct EthoCall *call);

// Delivers an event to this agent before it settles.
EthoStatus etho_call_raise(const struct EthoCall *call,
                           EthoString event,
                           struct EthoValues payload);

// Mails an event.
EthoStatus etho_call_send(const struct EthoCall *call,
                          EthoAgent to,
                          EthoString event,
                          struct EthoValues payload);

// Mails an event after a duration, or after an int of ticks.
EthoStatus etho_call_send_after(const struct EthoCall *call,
                                struct EthoValue delay,
                                EthoAgent to,
                                EthoString event,
                                struct EthoValues payload);

// Mails an event to the other agents of this group.
EthoStatus etho_call_broadcast(const struct EthoCall *call,
                               EthoString event,
                               struct EthoValues payload);

// Mails an order to change to a state, whatever the receiver's guards and tables say.
EthoStatus etho_call_force(const struct EthoCall *call, EthoAgent agent, EthoString state);

// Spawns an agent of a machine in the same library. `agent` may be null.
EthoStatus etho_call_spawn(const struct EthoCall *call,
                           EthoString machine,
                           struct EthoVars vars,
                           EthoAgent *agent);

// Makes a library with no machines.
EthoStatus etho_library_new(struct EthoLibrary **library);

// Reads and checks a file and all that it imports, each from beside its importer. On a failure the
// library is unchanged.
EthoStatus etho_library_add_file(struct EthoLibrary *library, EthoString path);

// The same for a text in memory, which diagnostics call `name`. It touches no file. If it imports
// only `engine`, the resolver may be all null.
EthoStatus etho_library_add_text(struct EthoLibrary *library,
                                 EthoString name,
                                 struct EthoBytes text,
                                 struct EthoResolver resolver);

// Binds an `extern fn`, in place of any earlier callback. The text may be added before or after.
EthoStatus etho_library_bind_function(struct EthoLibrary *library,
                                      EthoString name,
                                      struct EthoCallback function);

// Binds an `extern action`. The one callback gets every `EthoPhase`.
EthoStatus etho_library_bind_action(struct EthoLibrary *library,
                                    EthoString name,
                                    struct EthoCallback action);

// Sets `ETHO_HOOK_SPAWN`, `ETHO_HOOK_DESPAWN` or `ETHO_HOOK_VALID_WHILE` for each machine that has none of its own.
EthoStatus etho_library_hook(struct EthoLibrary *library,
                             EthoHook hook,
                             struct EthoCallback callback);

// Makes the library's machines ready to run. The library is unchanged, and may be freed.
EthoStatus etho_library_link(struct EthoLibrary *library, struct EthoMachines **machines);

// Gives what is probably a mistake in the machines' definitions, as text to print, or "".
EthoStatus etho_machines_warnings(const struct EthoMachines *machines, const char **text);

// Starts to define a machine.
EthoStatus etho_builder_new(EthoString name, struct EthoBuilder **builder);

// Starts from a machine, whether that was built or read from text. It and its agents do not change;
// `etho_world_reload` moves those to the result.
EthoStatus etho_builder_edit(const struct EthoMachines *machines,
                             EthoString machine,
                             struct EthoBuilder **builder);

// Has diagnostics and faults place the next calls at a line of the host's source.
EthoStatus etho_builder_place(struct EthoBuilder *builder, EthoString file, uint32_t line);

// Checks and compiles the machine. After that the builder can only be freed, even if it failed.
EthoStatus etho_builder_build(struct EthoBuilder *builder, struct EthoMachines **machines);

// Moves a new machine into a library, where it shares the events and `shared` values of the text
// and can spawn its machines. Linking checks it. After that the builder can only be freed.
EthoStatus etho_library_add_machine(struct EthoLibrary *library, struct EthoBuilder *builder);

// Opens a new state.
EthoStatus etho_builder_begin_state(struct EthoBuilder *builder,
                                    EthoStateKind kind,
                                    EthoString name);

// Opens a state that the machine has already, at any depth, to change it.
EthoStatus etho_builder_begin_edit(struct EthoBuilder *builder, EthoString state);

// Opens a label, which is a sequence of steps. With a null name, it is the one that starts on entry.
EthoStatus etho_builder_begin_label(struct EthoBuilder *builder,
                                    EthoString name);

// Opens a step that holds others.
EthoStatus etho_builder_begin_block(struct EthoBuilder *builder, EthoBlockKind kind);

// Opens steps that run if a condition is true.
EthoStatus etho_builder_begin_if(struct EthoBuilder *builder, struct EthoCallback condition);

// Opens steps that repeat for as long as a condition is true before them.
EthoStatus etho_builder_begin_while(struct EthoBuilder *builder, struct EthoCallback condition);

// Closes the innermost scope.
EthoStatus etho_builder_end(struct EthoBuilder *builder);

// The group that the machine's agents are ticked in, unless a spawn names another.
EthoStatus etho_builder_group(struct EthoBuilder *builder, EthoString group);

// Runs the machine's updates and `ETHO_TRIGGER_WHEN` transitions only on every `rate`th tick, or with 0, never.
EthoStatus etho_builder_rate(struct EthoBuilder *builder,
                             uint32_t rate);

// Declares the types of an event's payload. An event with no payload need not be declared.
EthoStatus etho_builder_event(struct EthoBuilder *builder,
                              EthoString name,
                              const EthoType *types,
                              size_t count);

// Declares a value for the whole world, which only the host writes.
EthoStatus etho_builder_shared(struct EthoBuilder *builder,
                               EthoString name,
                               struct EthoValue initial);

// Adds a row to the machine's table of permitted changes. Either side may be null, for any state.
EthoStatus etho_builder_allow(struct EthoBuilder *builder, EthoString from, EthoString to);

// Adds a variable, with the type of its initial value. A spawn can set it.
EthoStatus etho_builder_var(struct EthoBuilder *builder, EthoString name, struct EthoValue initial);

// Adds a hook. `ETHO_HOOK_SPAWN`, `ETHO_HOOK_DESPAWN` and `ETHO_HOOK_VALID_WHILE` are for the machine, which has one of each.
EthoStatus etho_builder_hook(struct EthoBuilder *builder,
                             EthoHook hook,
                             struct EthoCallback callback);

// Names the state inside this one where it starts.
EthoStatus etho_builder_initial(struct EthoBuilder *builder, EthoString state);

// Refuses changes into a state, or with null into any, while this one is active.
EthoStatus etho_builder_blocks(struct EthoBuilder *builder, EthoString state);

// Lets this state's timers run on while it is paused.
EthoStatus etho_builder_keep_time(struct EthoBuilder *builder);

// Removes a state from the machine, with those inside it and the transitions that lead to them.
EthoStatus etho_builder_remove_state(struct EthoBuilder *builder, EthoString state);

// Removes this state's hooks, labels and transitions. Its data and its children stay.
EthoStatus etho_builder_clear_behaviour(struct EthoBuilder *builder);

// Adds a step that runs a callback.
EthoStatus etho_builder_then(struct EthoBuilder *builder, struct EthoCallback callback);

// Adds a step that waits for a duration, or for an int of ticks.
EthoStatus etho_builder_wait(struct EthoBuilder *builder, struct EthoValue time);

// Adds a step that waits for a condition, which is asked at once and then in each tick.
EthoStatus etho_builder_wait_until(struct EthoBuilder *builder, struct EthoCallback condition);

// Adds a step that waits for an event which a guard accepts. The guard may be all null.
EthoStatus etho_builder_wait_for(struct EthoBuilder *builder,
                                 EthoString event,
                                 struct EthoCallback guard);

// Adds a step that awaits a host action with no arguments and no result. Traces and saves show its name.
EthoStatus etho_builder_action(struct EthoBuilder *builder,
                               EthoString name,
                               struct EthoCallback action);

// Adds a transition. Within a state, the first that is enabled wins. The guard is a condition, and
// the action runs between the exits and the entries; either may be all null.
EthoStatus etho_builder_transition(struct EthoBuilder *builder,
                                   const struct EthoTransition *transition,
                                   struct EthoCallback guard,
                                   struct EthoCallback action);

// Runs a callback on an event before any transition is tried, and takes nothing away from them.
EthoStatus etho_builder_observe(struct EthoBuilder *builder,
                                EthoString event,
                                struct EthoCallback callback);

// Keeps an event that nothing takes, and offers it again after each change of state.
EthoStatus etho_builder_defer(struct EthoBuilder *builder, EthoString event);

// Removes this state's transitions that lead to a state.
EthoStatus etho_builder_remove_transitions_to(struct EthoBuilder *builder, EthoString target);

// Removes this state's transitions on an event.
EthoStatus etho_builder_remove_transitions_on(struct EthoBuilder *builder, EthoString event);

// Makes an empty world. `options` may be null.
EthoStatus etho_world_new(const struct EthoWorldOptions *options, struct EthoWorld **world);

// Reads a `shared` value.
EthoStatus etho_world_shared(struct EthoWorld *world, EthoString name, struct EthoValue *value);

// Writes a `shared` value for every machine that declares it, including those yet to be spawned.
EthoStatus etho_world_set_shared(struct EthoWorld *world, EthoString name, struct EthoValue value);

// Writes the first `capacity` agents in spawn order, and how many there are in all. The array is
// the caller's, so that it lasts while each is asked about. With no capacity it may be null.
EthoStatus etho_world_agents(struct EthoWorld *world,
                             EthoAgent *agents,
                             size_t capacity,
                             size_t *count);

// Where an agent is in its life. This alone takes a stale agent without failing.
EthoStatus etho_agent_status(struct EthoWorld *world, EthoAgent agent, EthoAgentStatus *status);

// Gives an agent's names, states and pending actions.
EthoStatus etho_agent_info(struct EthoWorld *world,
                           EthoAgent agent,
                           const struct EthoAgentInfo **info);

// Gives an agent's innermost active state; with parallel regions, that of the first; with an empty
// stack, null.
EthoStatus etho_agent_state(struct EthoWorld *world, EthoAgent agent, const char **state);

// Whether a state is active. A paused state is not, nor is one that the machine lacks.
EthoStatus etho_agent_is_in(struct EthoWorld *world,
                            EthoAgent agent,
                            EthoString state,
                            bool *active);

// Reads a variable or a parameter. A state's data is named like "Patrol.laps".
EthoStatus etho_agent_get(struct EthoWorld *world,
                          EthoAgent agent,
                          EthoString variable,
                          struct EthoValue *value);

// Writes a variable. Nothing runs: guards see it in the agent's next turn.
EthoStatus etho_agent_set(struct EthoWorld *world,
                          EthoAgent agent,
                          EthoString variable,
                          struct EthoValue value);

// Changes the number that ties an agent to the game's own object, as after a load.
EthoStatus etho_agent_set_key(struct EthoWorld *world, EthoAgent agent, uint64_t key);

// Lets the studio attach on this port of the loopback interface, or with 0 on any, and gives the
// address for it. `ETHO_ERROR_INVALID` means that the port is taken, or that the library was built
// without the `debug` feature.
EthoStatus etho_world_listen(struct EthoWorld *world, uint16_t port, const char **address);

// Answers the studio without a tick, and tells whether it has reloaded any machine since the last
// call. `has_reloaded` may be null.
EthoStatus etho_world_answer_studio(struct EthoWorld *world, bool *has_reloaded);

// Tells whether the studio holds the ticks back, so that the rest of the game can stand still too.
EthoStatus etho_world_is_paused_by_studio(struct EthoWorld *world, bool *is_paused);

// Queues an event for an agent's next turn.
EthoStatus etho_agent_send(struct EthoWorld *world,
                           EthoAgent agent,
                           EthoString event,
                           struct EthoValues payload);

// Delivers an event now. `delivery` may be null.
EthoStatus etho_agent_dispatch(struct EthoWorld *world,
                               EthoAgent agent,
                               EthoString event,
                               struct EthoValues payload,
                               EthoDelivery *delivery);

// Queues an event for the next turn of every agent that is running.
EthoStatus etho_world_broadcast(struct EthoWorld *world,
                                EthoString event,
                                struct EthoValues payload);

// Replaces the top of an agent's stack, if its machine permits that. `label` may be null, as in
// the four functions that follow.
EthoStatus etho_agent_goto(struct EthoWorld *world,
                           EthoAgent agent,
                           EthoString state,
                           EthoString label);

// Pauses the top of the stack and enters a state above it, if the machine permits that.
EthoStatus etho_agent_push(struct EthoWorld *world,
                           EthoAgent agent,
                           EthoString state,
                           EthoString label);

// Exits the whole stack and enters a state, in spite of holds, `allow` and `blocks`.
EthoStatus etho_agent_force(struct EthoWorld *world,
                            EthoAgent agent,
                            EthoString state,
                            EthoString label);

// Makes a state all that is on the stack, and runs no hook.
EthoStatus etho_agent_set_state(struct EthoWorld *world,
                                EthoAgent agent,
                                EthoString state,
                                EthoString label);

// Pushes a state as soon as that is permitted, which may be now. `ticket` may be null.
EthoStatus etho_agent_queue_push(struct EthoWorld *world,
                                 EthoAgent agent,
                                 EthoString state,
                                 EthoString label,
                                 struct EthoTicket *ticket);

// Exits the top of the stack and resumes the next.
EthoStatus etho_agent_pop(struct EthoWorld *world, EthoAgent agent);

// Exits the whole stack, top first, and resumes nothing.
EthoStatus etho_agent_clear_stack(struct EthoWorld *world, EthoAgent agent);

// Ends every wait and host action of the states on the stack. Their labels go on.
EthoStatus etho_agent_cancel_waits(struct EthoWorld *world, EthoAgent agent);

// Ends the labels of the states on the stack, without `FINISHED`.
EthoStatus etho_agent_stop_labels(struct EthoWorld *world, EthoAgent agent);

// Exits all of an agent's states and starts it again, also if it has ended or faulted.
EthoStatus etho_agent_reset(struct EthoWorld *world, EthoAgent agent);

// Exits all of an agent's states and removes it.
EthoStatus etho_agent_despawn(struct EthoWorld *world, EthoAgent agent);

// Withdraws a queued push. `was_queued` may be null.
EthoStatus etho_world_cancel_push(struct EthoWorld *world,
                                  struct EthoTicket ticket,
                                  bool *was_queued);

// Ends a host action with its result. One that is no longer pending is left alone, which is no
// failure. `was_pending` may be null.
EthoStatus etho_world_finish(struct EthoWorld *world,
                             struct EthoTicket ticket,
                             struct EthoValue result,
                             bool *was_pending);

// Raises or lowers a limit. Peers must agree on them, and neither a save nor a snapshot holds them.
EthoStatus etho_world_set_limit(struct EthoWorld *world, EthoLimit limit, uint64_t to);

// Has everything that happens reported, in place of any earlier observer. One with a null function
// stops the reports. To observe changes nothing about a run.
EthoStatus etho_world_set_observer(struct EthoWorld *world, struct EthoObserver observer);

// Reports the last 100 changes of an agent that was spawned with `keep_history`, oldest first.
EthoStatus etho_agent_history(struct EthoWorld *world,
                              EthoAgent agent,
                              struct EthoObserver observer);

// Copies everything in a world.
EthoStatus etho_world_snapshot(struct EthoWorld *world, struct EthoSnapshot **snapshot);

// The same, over an earlier snapshot. Once that has been as large, it allocates nothing.
EthoStatus etho_world_snapshot_into(struct EthoWorld *world, struct EthoSnapshot *snapshot);

// Goes back to a snapshot. No callback runs. The agents and tickets of that moment are valid again.
EthoStatus etho_world_restore(struct EthoWorld *world, const struct EthoSnapshot *snapshot);

// Gives a number that is the same for two worlds in the same state, on any platform and from any
// language, within one release. It leaves out the agents' keys.
EthoStatus etho_world_checksum(struct EthoWorld *world, uint64_t *checksum);

// Gives a world as bytes for a file, which outlive builds and edits.
EthoStatus etho_world_save(struct EthoWorld *world, struct EthoBytes *save);

// Gives some agents as bytes, for `etho_world_load_agents`. They stay in this world until they are
// despawned.
EthoStatus etho_world_save_agents(struct EthoWorld *world,
                                  struct EthoAgents agents,
                                  struct EthoBytes *save);

// Replaces all that is in a world with a save. Each pending action is called with `ETHO_PHASE_RESTORED`.
// `migration` may be null. On a failure nothing has changed.
EthoStatus etho_world_load(struct EthoWorld *world,
                           struct EthoBytes save,
                           struct EthoMachinesList machines,
                           const struct EthoMigration **migration);

// Adds the agents of a save to those that are here, with new handles and tickets. Their handles to
// each other are translated, and any other becomes none. All else is as for `etho_world_load`.
EthoStatus etho_world_load_agents(struct EthoWorld *world,
                                  struct EthoBytes save,
                                  struct EthoMachinesList machines,
                                  const struct EthoMigration **migration);

// Moves the running agents to new versions of their machines, and leaves other agents alone.
// `migration` may be null. On a failure nothing has changed.
EthoStatus etho_world_reload(struct EthoWorld *world,
                             struct EthoMachinesList machines,
                             const struct EthoMigration **migration);

// From now on, has loads and reloads drop and report the agents of this machine if it is gone,
// where they would fail.
EthoStatus etho_world_drop_if_removed(struct EthoWorld *world, EthoString machine);

// Adds an agent of the named machine, and enters its first states. If it faults as it starts, it is
// spawned all the same, and the next tick reports that. `options` and `agent` may be null.
EthoStatus etho_world_spawn(struct EthoWorld *world,
                            const struct EthoMachines *machines,
                            EthoString machine,
                            const struct EthoSpawnOptions *options,
                            EthoAgent *agent);

// Makes a sync test that goes back `depth` frames after each, and at least one. The game's own state
// has `game_size` bytes, which may be 0.
EthoStatus etho_sync_test_new(size_t depth,
                              size_t game_size,
                              struct EthoSyncTest **test);

// Plays a frame, then rewinds the world and the bytes at `game`, and plays the last few frames again,
// each with a copy of its `input`. `ETHO_ERROR_DESYNC` means that a replay went differently; the
// message names the first agent and variable that differ.
EthoStatus etho_sync_test_advance(struct EthoSyncTest *test,
                                  struct EthoWorld *world,
                                  void *game,
                                  struct EthoBytes input,
                                  struct EthoFrame frame);

// Ticks one group, or with null, every group. `ETHO_ERROR_FAULT` means that the whole tick ran and some
// agents stopped in it; `etho_world_faults` lists them.
EthoStatus etho_world_tick(struct EthoWorld *world,
                           EthoString group,
                           int64_t nanoseconds);

// The same, by one tick of `rate` in a second, exactly: at 60 Hz, 100 ms is always 6 ticks.
EthoStatus etho_world_tick_hz(struct EthoWorld *world, EthoString group, uint32_t rate);

// The same, by a time in seconds, as `etho_nanoseconds_in` reads it. A step of `1.0f / 60` keeps time
// exactly as a rate of 60 does, and so on up to 1,000.
EthoStatus etho_world_tick_seconds(struct EthoWorld *world,
                                   EthoString group,
                                   double seconds);

// Gives the faults that the last tick reported.
EthoStatus etho_world_faults(struct EthoWorld *world, struct EthoFaults *faults);

// Gives the warnings of the last tick, and of the calls since the one before it.
EthoStatus etho_world_warnings(struct EthoWorld *world, struct EthoWarnings *warnings);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// Short ways to write values and callbacks.

// A value of any type, with all of its bits zero.
static inline EthoValue etho_zero(EthoType kind) {
    EthoValue value;
    memset(&value, 0, sizeof value);
    value.kind = kind;
    return value;
}

// No value.
static inline EthoValue etho_nothing(void) { return etho_zero(ETHO_TYPE_NOTHING); }

// A `bool`.
static inline EthoValue etho_bool(bool boolean) {
    EthoValue value = etho_zero(ETHO_TYPE_BOOL);
    value.data.boolean = boolean;
    return value;
}

// An `int`, or as a time, a number of ticks.
static inline EthoValue etho_int(int64_t integer) {
    EthoValue value = etho_zero(ETHO_TYPE_INT);
    value.data.integer = integer;
    return value;
}

// A `float`.
static inline EthoValue etho_float(float number) {
    EthoValue value = etho_zero(ETHO_TYPE_FLOAT);
    value.data.number = number;
    return value;
}

// A `duration`.
static inline EthoValue etho_nanoseconds(int64_t nanoseconds) {
    EthoValue value = etho_zero(ETHO_TYPE_DURATION);
    value.data.nanoseconds = nanoseconds;
    return value;
}

// A `duration`.
static inline EthoValue etho_milliseconds(int32_t milliseconds) {
    return etho_nanoseconds(milliseconds * INT64_C(1000000));
}

// A `duration`.
static inline EthoValue etho_seconds(double seconds) {
    return etho_nanoseconds(etho_nanoseconds_in(seconds));
}

// A `vec3`.
static inline EthoValue etho_vec3(float x, float y, float z) {
    EthoValue value = etho_zero(ETHO_TYPE_VEC3);
    value.data.vector[0] = x;
    value.data.vector[1] = y;
    value.data.vector[2] = z;
    return value;
}

// A `vec2`.
static inline EthoValue etho_vec2(float x, float y) {
    EthoValue value = etho_vec3(x, y, 0);
    value.kind = ETHO_TYPE_VEC2;
    return value;
}

// The bytes of a string, without its NUL. Null has none.
static inline EthoBytes etho_bytes(const char *text) {
    EthoBytes bytes = {text, text ? strlen(text) : 0};
    return bytes;
}

// A `text` or an enum's variant. It only points to the string.
static inline EthoValue etho_text(const char *text) {
    EthoValue value = etho_zero(ETHO_TYPE_TEXT);
    value.data.text = etho_bytes(text);
    return value;
}

// An `agent`, or with 0, `none`.
static inline EthoValue etho_agent(EthoAgent agent) {
    EthoValue value = etho_zero(ETHO_TYPE_AGENT);
    value.data.agent = agent;
    return value;
}

// A list, a map or a record, as in etho_collection(ETHO_TYPE_LIST, ETHO_VALUES(etho_int(3))). It
// only points to its parts.
static inline EthoValue etho_collection(EthoType kind, EthoValues parts) {
    EthoValue value = etho_zero(kind);
    value.data.parts.items = parts.items;
    value.data.parts.count = parts.count;
    return value;
}

// A callback whose data needs no destructor.
static inline EthoCallback etho_callback(void (*function)(void *data, const EthoCall *call),
                                         void *data) {
    EthoCallback callback = {function, {data, NULL}};
    return callback;
}

#ifndef __cplusplus
// A payload, as in ETHO_VALUES(etho_text("tea"), etho_int(3)).
#define ETHO_VALUES(...)                                                                           \
    ((EthoValues){(const EthoValue[]){__VA_ARGS__},                                                \
                  sizeof((const EthoValue[]){__VA_ARGS__}) / sizeof(EthoValue)})
// An empty payload.
#define ETHO_NO_VALUES ((EthoValues){NULL, 0})
// For a guard or an action that is left out.
#define ETHO_NO_CALLBACK etho_callback(NULL, NULL)
#endif
