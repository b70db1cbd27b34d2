---@meta fsm2

--- Each function may be called with a dot or with a colon.
---@class fsm2.Machine
--- Adds a transition from a state, or with `*` from any. It is false for bad arguments.
---@field addTransition (fun(old: string, condition: function, next: string, action?: function): boolean)|(fun(self: fsm2.Machine, old: string, condition: function, next: string, action?: function): boolean)
--- Sets what each state does when it is ticked. It is false for bad arguments.
---@field addTickFunctions (fun(pairs: [string, function?][]): boolean)|(fun(self: fsm2.Machine, pairs: [string, function?][]): boolean)
--- The current state.
---@field get fun(self?: fsm2.Machine): string?
--- Changes that, and runs nothing. It is false for an unknown state.
---@field set (fun(state: string): boolean)|(fun(self: fsm2.Machine, state: string): boolean)
--- Runs the state's function and conditions, and gives the results of any action.
---@field tick fun(...: any): ...: any
--- Prints the machine, and gives the same text.
---@field dump fun(self?: fsm2.Machine): string

local fsm2 = {}

--- A machine with no states.
---@return fsm2.Machine
function fsm2.new() end

return fsm2
