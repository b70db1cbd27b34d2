---@meta ethogram

--- A `vec2`, or with `z`, a `vec3`.
---@alias ethogram.Vector { x: number, y: number, z?: number }
--- What a machine can hold.
---@alias ethogram.Value boolean|number|string|ethogram.Vector|number[]|ethogram.Agent|ethogram.Typed|table|nil
--- A type of the language.
---@alias ethogram.Type "bool"|"int"|"float"|"duration"|"vec2"|"vec3"|"text"|"agent"
--- One name, or a list.
---@alias ethogram.Names string|string[]
--- Seconds, or `ethogram.ticks(n)`.
---@alias ethogram.Time number|ethogram.Ticks
--- A hook, a condition or an extern. It gets its agent, then any arguments or payload.
---@alias ethogram.Callback fun(agent: ethogram.Agent, ...: any): any

--- A number with its type, from `ethogram.int` and its kin.
---@class ethogram.Typed

--- A wait, from `ethogram.ticks`.
---@class ethogram.Ticks

--- A time step, from `ethogram.hz`.
---@class ethogram.Rate

--- `ethogram.running` or `ethogram.waiting`.
---@class ethogram.Progress

--- Names one host action or one queued push.
---@class ethogram.Ticket

--- A world at one moment, for `World:restore`.
---@class ethogram.Snapshot

--- An `extern action` that must hear of its cancellation.
---@class ethogram.Action
---@field run ethogram.Callback # Gives the result, `ethogram.running` or `ethogram.waiting`.
---@field cancel? ethogram.Callback # Runs if nothing waits for it any more.

--- How to make a library.
---@class ethogram.Options
---@field name? string # What diagnostics call the text, and where its imports are found from.
---@field functions? table<string, ethogram.Callback> # Each `extern fn`, by name.
---@field actions? table<string, ethogram.Callback|ethogram.Action> # Each `extern action`, by name.
---@field machines? ethogram.Definition[] # Machines from tables that join it.
---@field read? fun(path: string): string?, any # Gives a file's text, or nothing and why.
---@field on_spawn? ethogram.Callback # Runs before an agent's first `enter`.
---@field on_despawn? ethogram.Callback # Runs after its last `exit`.
---@field valid_while? ethogram.Callback # An agent for which it is false is despawned.

--- What a new agent is given.
---@class ethogram.Spawn
---@field name? string # Its name in traces and faults.
---@field key? integer # A number that ties it to the game's own object.
---@field group? string # A group other than its machine's.
---@field vars? table<string, ethogram.Value> # Its parameters, and variables that start otherwise.
---@field data? any # Becomes `agent.data` before the first callback.
---@field keep_history? boolean # Whether it keeps its last 100 changes.

--- The same, for an agent in a world of its own.
---@class ethogram.Start: ethogram.Spawn
---@field seed? integer # That world's.

--- A state, as a table.
---@class ethogram.State
---@field name? string # A state in a list needs one.
---@field kind? "parallel"|"final"|"history"|"deep_history" # With none, it is an ordinary state.
---@field states? ethogram.State[]|table<string, ethogram.State> # Its children.
---@field initial? ethogram.Names # Where it starts. In a list, that is the first by default.
---@field vars? table<string, ethogram.Value> # Its variables, with their initial values.
---@field enter? ethogram.Callback # Runs when it is entered.
---@field update? fun(agent: ethogram.Agent, dt: number): any # Runs in each tick.
---@field exit? ethogram.Callback # Runs when it is left.
---@field pause? ethogram.Callback # Runs when a state is pushed above it.
---@field resume? ethogram.Callback # Runs when that is popped.
---@field transitions? ethogram.Transition[] # The first that is enabled wins.
---@field on? table<string, string|ethogram.Callback|ethogram.Transition> # More of them, by event.
---@field observe? table<string, ethogram.Callback> # By event, before any transition is tried.
---@field defer? string[]|table<string, ethogram.Time> # Events to keep, and for how long.
---@field blocks? ethogram.Names # States that may not be entered while it is active.
---@field blocks_all_except? ethogram.Names # The only ones that may.
---@field keep_time? boolean # Whether its timers run on while it is paused.
---@field was? ethogram.Names # Its earlier names, for saves and reloads.
---@field run? ethogram.Step[] # The label that starts when it is entered.
---@field labels? table<string, ethogram.Step[]> # Its other labels, by name.

--- A row of permitted changes. A side that is left out is any state.
---@class ethogram.Allow
---@field from? ethogram.Names # The states that may be left.
---@field to? ethogram.Names # Those that they may lead to.

--- A machine, as a table. It is its own outermost state.
---@class ethogram.Definition: ethogram.State
---@field group? string # The group that its agents are ticked in.
---@field rate? integer # It updates on every so many ticks, or with 0, never.
---@field parameters? table<string, ethogram.Type> # What each spawn must give.
---@field shared? table<string, ethogram.Value> # Values for the whole world, with their defaults.
---@field events? table<string, ethogram.Type[]> # The types of each event's payload.
---@field allow? ethogram.Allow[] # With none, every change is permitted.

--- It has one of `on`, `when`, `after` and `always`, and at most one of `to`, `restart`, `push` and `pop`.
---@class ethogram.Transition
---@field on? ethogram.Names # It fires on any of these events.
---@field when? ethogram.Callback # It fires when this is true, which is asked once in each tick.
---@field lasting? ethogram.Time # How long `when` must be true.
---@field after? ethogram.Time|ethogram.Callback # It fires once the state has run for so long.
---@field always? boolean # It is tried after every step.
---@field guard? ethogram.Callback # It fires only if this is true.
---@field action? ethogram.Callback # Runs between the exits and the entries.
---@field urgent? boolean # Whether it is tried first, and passes any hold.
---@field to? ethogram.Names # It goes to these states.
---@field restart? ethogram.Names # It leaves and enters these, even if they are active.
---@field push? string # It pushes this state.
---@field pop? boolean # It pops.
---@field at? string # The label that the target starts at.

--- One step of a label.
---@alias ethogram.Step ethogram.Callback|"break"|"continue"|"return"|ethogram.Block

--- A step whose key says what it is.
---@class ethogram.Block
---@field [integer] ethogram.Step # Its body.
---@field wait? ethogram.Time|ethogram.Callback # Waits for so long.
---@field wait_until? ethogram.Callback # Waits for a condition.
---@field wait_for? string # Waits for an event.
---@field guard? ethogram.Callback # With `wait_for`, accepts the event.
---@field every_tick? ethogram.Callback # Runs in each tick, and never ends.
---@field await? ethogram.Callback # Awaits an action that has no result.
---@field name? string # With `await`, what traces and saves call it.
---@field cancel? ethogram.Callback # With `await`, runs if nothing waits for it any more.
---@field when? ethogram.Callback # Runs the body if this is true.
---@field otherwise? ethogram.Step[] # Runs if `when` is false, or `choose` has no choice.
---@field as_long_as? ethogram.Callback # Repeats the body while this is true.
---@field times? integer|ethogram.Callback # Repeats the body so often.
---@field loop? ethogram.Step[] # Repeats these.
---@field hold? ethogram.Step[] # Only these and urgent transitions may leave the state meanwhile.
---@field all? ethogram.Step[] # Runs these side by side, until all have ended.
---@field race? ethogram.Step[][] # Each is a wait, and what follows if it ends first.
---@field choose? ethogram.Choice[] # Runs one of these at random.

--- One arm of a `choose`.
---@class ethogram.Choice
---@field [integer] ethogram.Step # Its body.
---@field weight? number|ethogram.Callback # By default, 1.
---@field guard? ethogram.Callback # It is passed over unless this is true.
---@field streak? integer # The most times in a row that it is picked.
---@field drought? integer # The most times in a row that it is missed.

--- Why a state is entered, left, paused or resumed.
---@class ethogram.Cause
---@field operation "start"|"goto"|"push"|"pop"|"clear_stack"|"force"|"set"|"reset"|"despawn"|"migrate" # What was asked.
---@field trigger "host"|"event"|"when"|"after"|"always"|"code"|"agent" # Who asked.
---@field event? string # The event that was being handled.
---@field from? string # The innermost state that the change leaves or pauses.
---@field to? string # The state that it targets, or that a pop resumes.
---@field description string # For people.

--- One thing that happened to an agent.
---@class ethogram.Record
---@field kind string # What happened, such as "enter" or "action_start". These names are stable.
---@field description string # For people, such as "enter Patrol".
---@field agent ethogram.Agent # To whom.
---@field name string # The agent's name.
---@field machine string # The name of its machine.
---@field tick integer # How many ticks its group had begun.
---@field time number # The seconds on its clock.
---@field is_replay boolean # Whether the tick is played again after a `restore`.
---@field values any[] # An event's payload, or an action's arguments or result.
---@field state? string # The state that changed, that a refused change targeted, or whose code ran.
---@field event? string # The event that was delivered, deferred or dropped.
---@field action? string # The action that started, finished or was cancelled.
---@field text? string # What was logged, or the reason for a refusal, a fault or a dropped event.
---@field place? string # For people: where the code behind it was written.
---@field cause? ethogram.Cause # Why a state changed.

--- An error that stopped one agent.
---@class ethogram.Fault
---@field agent ethogram.Agent # The agent that stopped.
---@field state? string # The state whose code failed, unless that was the machine's own.
---@field place string # For people: where that code was written.
---@field message string # What went wrong.
---@field description string # For people: all of these in one.

--- Something that came to nothing and is probably a mistake, such as an event that no machine knows.
---@class ethogram.Warning
---@field agent? ethogram.Agent # The first that lost mail, if that is what happened.
---@field description string # For people: what came to nothing, and how often.

--- An action that an agent awaits.
---@class ethogram.PendingAction
---@field name string # The action's name.
---@field ticket ethogram.Ticket # What `World:finish` takes.

--- One thing that did not carry over as it was, in a load or a reload.
---@class ethogram.Adjustment
---@field kind string # What was done, such as "state_lost". These names are stable.
---@field description string # For people.

--- A state-machine runtime for games.
---@class ethogram
---@field running ethogram.Progress # An action returns it to be called again in the next tick.
---@field waiting ethogram.Progress # An action returns it to be finished by its ticket.
local ethogram = {}

--- Reads `.fsm` text, and binds its externs.
---@param text string
---@param options? ethogram.Options
---@return ethogram.Library
function ethogram.parse(text, options) end

--- The same for a file, and all that it imports.
---@param path string
---@param options? ethogram.Options
---@return ethogram.Library
function ethogram.load(path, options) end

--- Builds a machine from tables and functions.
---@param definition ethogram.Definition
---@return ethogram.Machine
function ethogram.machine(definition) end

--- Builds several, which can spawn each other.
---@param options ethogram.Options
---@return ethogram.Library
function ethogram.library(options) end

--- An empty world.
---@param seed? integer
---@return ethogram.World
function ethogram.world(seed) end

--- An exact time step.
---@param rate integer
---@return ethogram.Rate
function ethogram.hz(rate) end

--- A wait that is counted in ticks.
---@param count integer
---@return ethogram.Ticks
function ethogram.ticks(count) end

--- An `int`, where nothing declares the type.
---@param number integer
---@return ethogram.Typed
function ethogram.int(number) end

--- A `float`, where nothing declares the type.
---@param number number
---@return ethogram.Typed
function ethogram.float(number) end

--- A `duration`, where nothing declares the type.
---@param seconds number
---@return ethogram.Typed
function ethogram.duration(seconds) end

--- Machines that were linked together, and can spawn each other.
---@class ethogram.Library
local Library = {}

--- The machine of that name.
---@param name string
---@return ethogram.Machine
function Library:machine(name) end

--- All of them, in source order.
---@return ethogram.Machine[]
function Library:machines() end

--- What is probably a mistake in them.
---@return string[]
function Library:warnings() end

--- A behaviour, which all of its agents share. It stands for its library in a load or a reload.
---@class ethogram.Machine
local Machine = {}

--- Spawns one agent in a world of its own.
---@param options? ethogram.Start
---@return ethogram.Agent
function Machine:start(options) end

--- Its name.
---@return string
function Machine:name() end

--- Its states at every depth.
---@return string[]
function Machine:states() end

--- Whether its `allow` table, if it has one, permits a change.
---@param from string
---@param to string
---@return boolean
function Machine:allows(from, to) end

--- What is probably a mistake in its library.
---@return string[]
function Machine:warnings() end

--- Any number of agents, of any number of machines.
---@class ethogram.World
local World = {}

--- Adds an agent, and enters its first states.
---@param machine ethogram.Machine
---@param options? ethogram.Spawn
---@return ethogram.Agent
function World:spawn(machine, options) end

--- Ticks every group, or one. With no `on_fault`, it then raises the first fault.
---@param step number|ethogram.Rate
---@param group? string
function World:tick(step, group) end

--- What came to nothing in the last tick, and in the calls since the one before it.
---@return ethogram.Warning[]
function World:warnings() end

--- Raises or lowers one of the bounds that stop a runaway script.
---@param limit "work"|"agents"|"letters"|"memory"
---@param to integer
function World:set_limit(limit, to) end

--- Lets the studio attach, and gives the address for it. Needs a build with the `debug` feature.
---@param port? integer # Any free one, by default.
---@return string
function World:listen(port) end

--- Answers the studio without a tick. Returns whether it has reloaded any machine since the last call.
---@return boolean
function World:answer_studio() end

--- Whether the studio holds the ticks back, so that the rest of the game can stand still too.
---@return boolean
function World:is_paused_by_studio() end

--- In spawn order.
---@return ethogram.Agent[]
function World:agents() end

--- Searches for the first agent of that name.
---@param name string
---@return ethogram.Agent?
function World:find(name) end

--- How many agents there are.
---@return integer
function World:count() end

--- Whether one of its callbacks is running.
---@return boolean
function World:is_busy() end

--- Queues an event for every agent; in a callback, for the others of its group.
---@param event string
---@param ... ethogram.Value
function World:broadcast(event, ...) end

--- Reads a `shared` value.
---@param name string
---@return any
function World:shared(name) end

--- Writes one.
---@param name string
---@param value ethogram.Value
function World:set_shared(name, value) end

--- Ends an action, if it is still pending.
---@param ticket ethogram.Ticket
---@param result? ethogram.Value
---@return boolean
function World:finish(ticket, result) end

--- Withdraws a push, if it is still queued.
---@param ticket ethogram.Ticket
---@return boolean
function World:cancel_push(ticket) end

--- Has everything reported, at the end of the call in which it happens.
---@param observer? fun(record: ethogram.Record)
function World:set_observer(observer) end

--- Has `tick` report its faults here, and raise none.
---@param handler? fun(fault: ethogram.Fault)
function World:on_fault(handler) end

--- Calls a function as soon as the world is not busy.
---@param work fun(world: ethogram.World)
function World:later(work) end

--- Copies the world, for rollback.
---@return ethogram.Snapshot
function World:snapshot() end

--- Goes back to a snapshot. No callback runs.
---@param snapshot ethogram.Snapshot
function World:restore(snapshot) end

--- Sixteen hexadecimal digits.
---@return string
function World:checksum() end

--- The world, as bytes for a file.
---@return string
function World:save() end

--- The same for some agents.
---@param agents ethogram.Agent[]
---@return string
function World:save_agents(agents) end

--- Replaces all that is in the world. Agents keep their tables only if the save is from its own past.
---@param save string
---@param ... ethogram.Library|ethogram.Machine
---@return ethogram.Adjustment[] adjustments
function World:load(save, ...) end

--- Adds the agents of a save.
---@param save string
---@param ... ethogram.Library|ethogram.Machine
---@return ethogram.Agent[] agents
---@return ethogram.Adjustment[] adjustments
function World:load_agents(save, ...) end

--- Moves the running agents to new versions of their machines.
---@param ... ethogram.Library|ethogram.Machine
---@return ethogram.Adjustment[] adjustments
function World:reload(...) end

--- From now on, has loads and reloads drop the agents of this machine if it is gone, and not fail.
---@param machine string
function World:drop_if_removed(machine) end

--- One running machine. A script may add fields whose names do not start with `_`. They are not saved.
---@class ethogram.Agent
---@field data any # What its spawn gave.
local Agent = {}

--- Its world.
---@return ethogram.World
function Agent:world() end

--- Ticks its world.
---@param step number|ethogram.Rate
function Agent:tick(step) end

--- Its name.
---@return string
function Agent:name() end

--- Renames it.
---@param name string
function Agent:set_name(name) end

--- The number that ties it to the game's own object.
---@return integer
function Agent:key() end

--- Changes that.
---@param key integer
function Agent:set_key(key) end

--- Its machine's name.
---@return string
function Agent:machine() end

--- Its group's name.
---@return string
function Agent:group() end

--- Where it is in its life.
---@return "starting"|"running"|"ended"|"faulted"|"despawned"
function Agent:status() end

--- Whether it has yet to despawn.
---@return boolean
function Agent:is_alive() end

--- What stopped it.
---@return ethogram.Fault?
function Agent:fault() end

--- The seconds on its clock.
---@return number
function Agent:now() end

--- Its innermost active state; with regions, that of the first.
---@return string?
function Agent:state() end

--- Its active states that have no children.
---@return string[]
function Agent:leaves() end

--- All its active states.
---@return string[]
function Agent:active() end

--- The top-level states on its stack, from the top down.
---@return string[]
function Agent:stack() end

--- Whether a state is active.
---@param state string
---@return boolean
function Agent:is_in(state) end

--- How long an active state has run; by default, the innermost.
---@param state? string
---@return number?
function Agent:elapsed(state) end

--- Reads a variable. A state's data is named like `Patrol.laps`.
---@param variable string
---@return any
function Agent:get(variable) end

--- Writes one.
---@param variable string
---@param value ethogram.Value
function Agent:set(variable, value) end

--- A copy of them all.
---@return table<string, any>
function Agent:vars() end

--- The actions that it awaits.
---@return ethogram.PendingAction[]
function Agent:actions() end

--- Its last 100 changes, if it was spawned with `keep_history`.
---@return ethogram.Record[]
function Agent:history() end

--- Mails it an event.
---@param event string
---@param ... ethogram.Value
function Agent:send(event, ...) end

--- Delivers an event now; in a callback, as soon as the rules allow.
---@param event string
---@param ... ethogram.Value
---@return "taken"|"deferred"|"dropped"|"queued"
function Agent:dispatch(event, ...) end

--- Replaces the top of its stack, as `goto` does.
---@param state string
---@param label? string
---@return boolean accepted
---@return string? refusal
function Agent:go_to(state, label) end

--- Pauses the top of its stack, and enters a state above it.
---@param state string
---@param label? string
---@return boolean accepted
---@return string? refusal
function Agent:push(state, label) end

--- Exits the top of its stack, and resumes the next.
---@return boolean accepted
---@return string? refusal
function Agent:pop() end

--- Exits its whole stack.
---@return boolean accepted
---@return string? refusal
function Agent:clear_stack() end

--- Pushes a state as soon as that is allowed.
---@param state string
---@param label? string
---@return ethogram.Ticket?
function Agent:queue_push(state, label) end

--- Changes state in spite of holds, `allow` and `blocks`.
---@param state string
function Agent:force(state) end

--- Changes state, and runs no hook. Not in a callback.
---@param state string
---@param label? string
function Agent:set_state(state, label) end

--- Ends its waits and actions. Their labels go on.
function Agent:cancel_waits() end

--- Ends its labels.
function Agent:stop_labels() end

--- Starts it again, also after a fault. Not in a callback.
function Agent:reset() end

--- Exits its states, and removes it.
function Agent:despawn() end

--- In a callback: the length of the tick.
---@return number
function Agent:dt() end

--- In a callback: whether this tick was played before a `restore`.
---@return boolean
function Agent:is_replay() end

--- In a callback: the event that is being delivered.
---@return string?
function Agent:event() end

--- In a callback: that event's values.
---@return any ...
function Agent:payload() end

--- In a callback: why the states are changing.
---@return ethogram.Cause?
function Agent:cause() end

--- In a callback: from its own stream, below 1, below the one argument, or between the two.
---@param low? number
---@param high? number
---@return number
function Agent:random(low, high) end

--- In a callback: from its own stream, with both ends included.
---@param low integer
---@param high integer
---@return integer
function Agent:random_int(low, high) end

--- In a callback: true with this probability.
---@param probability number
---@return boolean
function Agent:chance(probability) end

--- In a callback: adds a line to the trace.
---@param text any
function Agent:log(text) end

--- In a callback: starts another label of its state.
---@param label string
function Agent:jump(label) end

--- In a callback: spawns an agent of a machine in the same library.
---@param machine ethogram.Machine
---@param vars? table<string, ethogram.Value>
---@return ethogram.Agent
function Agent:spawn(machine, vars) end

--- In any agent's callback: mails this one an event after a delay.
---@param delay ethogram.Time
---@param event string
---@param ... ethogram.Value
function Agent:send_after(delay, event, ...) end

--- In an action: why it is being called.
---@return "start"|"poll"|"restored"|"cancel"|nil
function Agent:phase() end

--- In an action: the ticket for `World:finish`.
---@return ethogram.Ticket
function Agent:ticket() end

--- In an action: what it last gave to `set_memo`.
---@return any
function Agent:memo() end

--- In an action: keeps a value, which is saved and rolled back with the agent.
---@param value ethogram.Value
function Agent:set_memo(value) end

return ethogram
