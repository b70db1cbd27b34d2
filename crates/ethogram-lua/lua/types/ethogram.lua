---@meta ethogram

---@alias ethogram.Vector { x: number, y: number, z?: number }
---@alias ethogram.Value boolean|number|string|ethogram.Vector|number[]|ethogram.Agent|ethogram.Typed|nil
---@alias ethogram.Type "bool"|"int"|"float"|"duration"|"vec2"|"vec3"|"text"|"agent"
---@alias ethogram.Names string|string[]
---@alias ethogram.Time number|ethogram.Ticks
---@alias ethogram.Callback fun(agent: ethogram.Agent, ...: any): any

---@class ethogram.Typed
---@class ethogram.Ticks
---@class ethogram.Rate
---@class ethogram.Progress
---@class ethogram.Ticket
---@class ethogram.Snapshot

---@class ethogram.Options
---@field name? string What diagnostics call the text, and where its imports are found from.
---@field functions? table<string, ethogram.Callback>
---@field actions? table<string, ethogram.Callback|{ run: ethogram.Callback, cancel?: ethogram.Callback }>
---@field machines? ethogram.Definition[]
---@field read? fun(path: string): string?, any
---@field on_spawn? ethogram.Callback
---@field on_despawn? ethogram.Callback
---@field valid_while? ethogram.Callback

---@class ethogram.Spawn
---@field name? string
---@field key? integer
---@field group? string
---@field vars? table<string, ethogram.Value>
---@field data? any Becomes `agent.data` before the first callback.
---@field keep_history? boolean

---@class ethogram.Start: ethogram.Spawn
---@field seed? integer

---@class ethogram.State
---@field name? string
---@field kind? "parallel"|"final"|"history"|"deep_history"
---@field states? ethogram.State[]|table<string, ethogram.State>
---@field initial? ethogram.Names
---@field vars? table<string, ethogram.Value>
---@field enter? ethogram.Callback
---@field update? fun(agent: ethogram.Agent, dt: number): any
---@field exit? ethogram.Callback
---@field pause? ethogram.Callback
---@field resume? ethogram.Callback
---@field transitions? ethogram.Transition[]
---@field on? table<string, string|ethogram.Callback|ethogram.Transition>
---@field observe? table<string, ethogram.Callback>
---@field defer? string[]|table<string, ethogram.Time>
---@field blocks? ethogram.Names
---@field blocks_all_except? ethogram.Names
---@field keep_time? boolean
---@field was? ethogram.Names
---@field run? ethogram.Step[]
---@field labels? table<string, ethogram.Step[]>

---@class ethogram.Definition: ethogram.State
---@field group? string
---@field rate? integer
---@field parameters? table<string, ethogram.Type>
---@field shared? table<string, ethogram.Value>
---@field events? table<string, ethogram.Type[]>
---@field allow? { from?: ethogram.Names, to?: ethogram.Names }[]

---@class ethogram.Transition
---@field on? ethogram.Names
---@field when? ethogram.Callback
---@field lasting? ethogram.Time
---@field after? ethogram.Time|ethogram.Callback
---@field always? boolean
---@field guard? ethogram.Callback
---@field action? ethogram.Callback
---@field urgent? boolean
---@field to? ethogram.Names
---@field restart? ethogram.Names
---@field push? string
---@field pop? boolean
---@field at? string

---@alias ethogram.Step ethogram.Callback|"break"|"continue"|"return"|ethogram.Block

--- Its list part is its body.
---@class ethogram.Block
---@field [integer] ethogram.Step
---@field wait? ethogram.Time|ethogram.Callback
---@field wait_until? ethogram.Callback
---@field wait_for? string
---@field guard? ethogram.Callback
---@field every_tick? ethogram.Callback
---@field await? ethogram.Callback
---@field name? string
---@field cancel? ethogram.Callback
---@field when? ethogram.Callback
---@field otherwise? ethogram.Step[]
---@field as_long_as? ethogram.Callback
---@field times? integer|ethogram.Callback
---@field loop? ethogram.Step[]
---@field hold? ethogram.Step[]
---@field all? ethogram.Step[]
---@field race? ethogram.Step[][]
---@field choose? ethogram.Choice[]

---@class ethogram.Choice
---@field [integer] ethogram.Step
---@field weight? number|ethogram.Callback
---@field guard? ethogram.Callback
---@field streak? integer
---@field drought? integer

---@class ethogram.Cause
---@field operation string
---@field trigger string
---@field event? string
---@field from? string
---@field to? string

---@class ethogram.Record
---@field kind string
---@field summary string
---@field agent ethogram.Agent
---@field name string
---@field machine string
---@field tick integer
---@field time number
---@field is_replay boolean
---@field values any[]
---@field state? string
---@field event? string
---@field action? string
---@field text? string
---@field place? string
---@field cause? ethogram.Cause

---@class ethogram.Fault
---@field agent ethogram.Agent
---@field state? string
---@field place string
---@field message string
---@field summary string

---@class ethogram
---@field running ethogram.Progress An action returns it to be called again in the next tick.
---@field waiting ethogram.Progress An action returns it to be finished by its ticket.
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

--- Lets the studio attach, and gives the address for it. Needs a build with the `debug` feature.
---@param port? integer Any free one, by default.
---@return string
function World:listen(port) end

--- Answers the studio without a tick. Returns whether it has reloaded any machine since the last call.
---@return boolean
function World:answer_studio() end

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
function World:observe(observer) end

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

--- Replaces all that is in the world.
---@param save string
---@param ... ethogram.Library|ethogram.Machine
---@return string[] adjustments
function World:load(save, ...) end

--- Adds the agents of a save.
---@param save string
---@param ... ethogram.Library|ethogram.Machine
---@return ethogram.Agent[] agents
---@return string[] adjustments
function World:load_agents(save, ...) end

--- Moves the running agents to new versions of their machines.
---@param ... ethogram.Library|ethogram.Machine
---@return string[] adjustments
function World:reload(...) end

--- A script may add fields of its own. They are not saved.
---@class ethogram.Agent
---@field data any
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
---@return { name: string, ticket: ethogram.Ticket }[]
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
function Agent:go(state, label) end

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
