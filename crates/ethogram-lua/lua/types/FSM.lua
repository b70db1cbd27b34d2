---@meta FSM

--- A state's hooks.
---@alias FSM.State { enter?: fun(), update?: fun(dt: number), exit?: fun() }
--- Permitted changes, by name or by position.
---@alias FSM.Row { from?: string|string[], to?: string, [1]?: string|string[], [2]?: string }

--- Each function may be called with a colon or with a dot.
---@class FSM.Machine
--- The current state.
---@field currentStateName string
--- By name.
---@field states table<string, FSM.State>
--- By `to`, then by `from`. It is only to be read.
---@field transitions table<string, table<string, boolean>>
--- Adds or replaces a state.
---@field defineState (fun(self: FSM.Machine, name: string, state?: FSM.State))|(fun(name: string, state?: FSM.State))
--- Permits more changes.
---@field defineTransitions (fun(self: FSM.Machine, rows: FSM.Row[]))|(fun(rows: FSM.Row[]))
--- Changes state if that is permitted, or gives false and why.
---@field transitionTo (fun(self: FSM.Machine, name: string): boolean, string?)|(fun(name: string): boolean, string?)
--- Runs the current state's `update`.
---@field update (fun(self: FSM.Machine, dt: number))|(fun(dt: number))

--- The module has the methods too, for a subclass to call.
---@class FSM
---@field defineState fun(self: FSM.Machine, name: string, state?: FSM.State) # As a machine's.
---@field defineTransitions fun(self: FSM.Machine, rows: FSM.Row[]) # As a machine's.
---@field transitionTo fun(self: FSM.Machine, name: string): boolean, string? # As a machine's.
---@field update fun(self: FSM.Machine, dt: number) # As a machine's.
local FSM = {}

--- A machine in a state, whose `enter` does not run.
---@param initial string
---@return FSM.Machine
function FSM.new(initial) end

return FSM
