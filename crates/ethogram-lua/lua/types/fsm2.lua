---@meta fsm2

--- Each function may be called with a dot or with a colon.
---@class fsm2.Machine
---@field addTransition (fun(old: string, condition: function, next: string, action?: function): boolean)|(fun(self: fsm2.Machine, old: string, condition: function, next: string, action?: function): boolean)
---@field addTickFunctions (fun(pairs: [string, function][]): boolean)|(fun(self: fsm2.Machine, pairs: [string, function][]): boolean)
---@field get fun(self?: fsm2.Machine): string?
---@field set (fun(state: string): boolean)|(fun(self: fsm2.Machine, state: string): boolean)
---@field tick fun(...: any): ...: any
---@field dump fun(self?: fsm2.Machine): string

local fsm2 = {}

--- A machine with no states.
---@return fsm2.Machine
function fsm2.new() end

return fsm2
