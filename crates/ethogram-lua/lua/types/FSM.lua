---@meta FSM

---@alias FSM.State { enter?: fun(), update?: fun(dt: number), exit?: fun() }
---@alias FSM.Row { from?: string|string[], to?: string, [1]?: string|string[], [2]?: string }

--- Each function may be called with a colon or with a dot.
---@class FSM.Machine
---@field currentStateName string
---@field states table<string, FSM.State>
---@field transitions table<string, table<string, boolean>> By `to`, then by `from`.
---@field defineState (fun(self: FSM.Machine, name: string, state?: FSM.State))|(fun(name: string, state?: FSM.State))
---@field defineTransitions (fun(self: FSM.Machine, rows: FSM.Row[]))|(fun(rows: FSM.Row[]))
---@field transitionTo (fun(self: FSM.Machine, name: string): boolean, string?)|(fun(name: string): boolean, string?)
---@field update (fun(self: FSM.Machine, dt: number))|(fun(dt: number))

local FSM = {}

--- A machine in a state, whose `enter` does not run.
---@param initial string
---@return FSM.Machine
function FSM.new(initial) end

return FSM
