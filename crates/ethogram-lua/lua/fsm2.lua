-- Polled predicates, with the API of VR-Forces' `fsm2`.
--
-- The add calls describe a machine, which is built when it is next ticked. `*` is a state around
-- all those that have behaviour, so the engine tries its transitions after theirs, and never in a
-- state that is only a target. Tick functions and actions run outside the engine, so they may yield.

---@type ethogram, ethogram.Calls
local ethogram, calls = ...

local ANY = "*"

---@class fsm2.Behaviour
---@field tick? function
---@field transitions { condition: function, target: string, action?: function }[]

--- One call of `tick`.
---@class fsm2.Turn
---@field world any
---@field action? function of the transition that was taken
---@field failure? { thrown: any }
---@field is_over? boolean after an error or a `set`, nothing more is asked

---@class fsm2.Description
---@field names string[] in the order first named
---@field known table<string, boolean>
---@field behaviours table<string, fsm2.Behaviour>
---@field current? string nothing until a state has behaviour, or is set
---@field sets integer how often `set` has been called
---@field turn? fsm2.Turn the innermost
---@field machine? ethogram.Machine
---@field idle? ethogram.Agent

---@param self fsm2.Description
---@param state string
local function name(self, state)
  if state ~= ANY and not self.known[state] then
    self.known[state] = true
    self.names[#self.names + 1] = state
  end
end

---@param self fsm2.Description
---@param state string
---@return fsm2.Behaviour
local function edit(self, state)
  name(self, state)
  self.current = self.current or (state ~= ANY and state or nil)
  self.machine, self.idle = nil, nil
  self.behaviours[state] = self.behaviours[state] or { transitions = {} }
  return self.behaviours[state]
end

---@param body function
---@return fun(agent: ethogram.Agent): any
local function polled(body)
  return function(agent)
    ---@type fsm2.Turn
    local turn = agent.data
    if turn.is_over then
      return false
    end
    local result, failure = calls.protect(body, turn.world)
    if failure then
      turn.failure, turn.is_over = failure, true
    end
    return result
  end
end

---@param self fsm2.Description
---@param behaviour fsm2.Behaviour
---@return ethogram.Transition[]
local function transitions(self, behaviour)
  local list = {}
  for index, transition in ipairs(behaviour.transitions) do
    list[index] = {
      when = polled(transition.condition),
      restart = transition.target,
      action = function(agent)
        self.current, agent.data.action = transition.target, transition.action
      end,
    }
  end
  return list
end

---@param self fsm2.Description
---@return ethogram.Machine
local function build(self)
  local any = self.behaviours[ANY] or { transitions = {} }
  local states, inside = {}, {}
  for _, state in ipairs(self.names) do
    local behaviour = self.behaviours[state]
    if behaviour then
      inside[#inside + 1] = { name = state, transitions = transitions(self, behaviour) }
    else
      states[#states + 1] = { name = state }
    end
  end
  states[#states + 1] = { name = ANY, states = inside, transitions = transitions(self, any) }
  return ethogram.machine({ name = "(fsm2)", states = states })
end

---@param self fsm2.Description
---@param world any
---@return any ...
local function tick(self, world)
  local behaviour, sets = self.behaviours[self.current], self.sets
  local update = behaviour and (behaviour.tick or (self.behaviours[ANY] or {}).tick)
  if update then
    update(world)
  end
  if not self.current or self.sets ~= sets then
    return nil
  end
  -- The agent is taken for the turn, so a `tick` from inside a callback gets another.
  local machine = self.machine or build(self)
  local agent = self.idle or machine:start()
  self.machine, self.idle = machine, nil
  if not agent:is_in(self.current) then
    agent:set_state(self.current)
  end

  ---@type fsm2.Turn, fsm2.Turn?
  local turn, outer = { world = world }, self.turn
  self.turn, agent.data = turn, turn
  agent:tick(0)
  self.turn, agent.data = outer, nil
  self.idle = self.machine == machine and agent or nil

  calls.rethrow(turn.failure)
  if turn.action then
    return turn.action(world)
  end
  return nil
end

---@param self fsm2.Description
---@param old any
---@param condition any
---@param target any
---@param action any
---@return boolean
local function add_transition(self, old, condition, target, action)
  local are_states = type(old) == "string" and type(target) == "string" and target ~= ANY
  local are_functions = type(condition) == "function"
    and (action == nil or type(action) == "function")
  if not (are_states and are_functions) then
    return false
  end
  local list = edit(self, old).transitions
  list[#list + 1] = { condition = condition, target = target, action = action }
  name(self, target)
  return true
end

---@param self fsm2.Description
---@param list any
---@return boolean
local function add_tick_functions(self, list)
  if type(list) ~= "table" then
    return false
  end
  for _, pair in pairs(list) do
    local is_named = type(pair) == "table" and type(pair[1]) == "string"
    if not is_named or (pair[2] ~= nil and type(pair[2]) ~= "function") then
      return false
    end
  end
  for _, pair in ipairs(list) do
    edit(self, pair[1]).tick = pair[2]
  end
  return true
end

---@param self fsm2.Description
---@param state any
---@return boolean
local function set(self, state)
  if not self.known[state] then
    return false
  end
  self.current, self.sets = state, self.sets + 1
  if self.turn then
    self.turn.is_over = true
  end
  return true
end

---@param self fsm2.Description
---@return string?
local function get(self)
  return self.current or self.names[1]
end

---@param self fsm2.Description
---@return string
local function dump(self)
  local lines = { "current state: " .. (get(self) or "none") }
  local function describe(state)
    local behaviour = self.behaviours[state] or { transitions = {} }
    lines[#lines + 1] = state .. (behaviour.tick and " (tick function)" or "")
    for _, transition in ipairs(behaviour.transitions) do
      lines[#lines + 1] = "  -> " .. transition.target .. (transition.action and " (action)" or "")
    end
  end
  for _, state in ipairs(self.names) do
    describe(state)
  end
  if self.behaviours[ANY] then
    describe(ANY)
  end
  local text = table.concat(lines, "\n")
  print(text)
  return text
end

local METHODS = {
  addTransition = add_transition,
  addTickFunctions = add_tick_functions,
  get = get,
  set = set,
  tick = tick,
  dump = dump,
}

local module = {}

---@return fsm2.Machine
function module.new()
  local machine, self = {}, { names = {}, known = {}, behaviours = {}, sets = 0 }
  for method, body in pairs(METHODS) do
    calls.bind(machine, method, function(...)
      return body(self, ...)
    end)
  end
  return machine
end

return module
