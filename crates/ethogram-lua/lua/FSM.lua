-- A table of permitted transitions, with the API of the FSM module that is usual on Roblox.
--
-- The table becomes a machine's `allow` rows, and the engine judges each change. The hooks run
-- outside it, so that they may yield, and so that a `transitionTo` in `enter` or `update` takes
-- effect on that line, as these scripts expect.

---@type ethogram, ethogram.Calls
local ethogram, calls = ...

--- The fields that scripts read, and the engine's agent for them.
---@class FSM.Fields
---@field currentStateName string
---@field states table<string, FSM.State>
---@field transitions table<string, table<string, boolean>>
---@field _agent? ethogram.Agent
---@field _known? table<string, boolean> the agent's states; nothing once the description has changed
---@field _exiting table<thread|string, true> the coroutines that are in an `exit`

local module = {}
module.__index = module

---@param value any
---@param what string
local function expect_name(value, what)
  if type(value) ~= "string" then
    error(("%s must be a string, not %s"):format(what, type(value)), 3)
  end
end

---@param self FSM.Fields
---@param hook string
---@return function?
local function current(self, hook)
  local state = self.states[self.currentStateName]
  return state and state[hook]
end

--- The machine has `wanted` even if nothing else names it, so that the engine words the refusal.
---@param self FSM.Fields
---@param wanted string
local function build(self, wanted)
  local known = { [self.currentStateName] = true, [wanted] = true }
  -- With no row at all, every change would be permitted.
  local allow = { { from = {}, to = {} } }
  for to, sources in pairs(self.transitions) do
    for from, is_allowed in pairs(sources) do
      known[from], known[to] = true, true
      allow[#allow + 1] = is_allowed and { from = from, to = to } or nil
    end
  end

  local states = {}
  for name in pairs(known) do
    states[name] = {}
  end
  local machine =
    { name = "(FSM)", initial = self.currentStateName, states = states, allow = allow }
  self._agent, self._known = ethogram.machine(machine):start(), known
end

---@param self FSM.Fields
---@param wanted string
---@return ethogram.Agent
local function prepare(self, wanted)
  local agent, known = self._agent, self._known
  if not (agent and known and known[wanted] and known[self.currentStateName]) then
    build(self, wanted)
  elseif not agent:is_in(self.currentStateName) then
    agent:set_state(self.currentStateName)
  end
  return self._agent
end

---@param self FSM.Fields
---@param name string
---@param state? FSM.State
function module.defineState(self, name, state)
  expect_name(name, "a state's name")
  if state ~= nil and type(state) ~= "table" then
    error("a state must be a table, not " .. type(state), 2)
  end
  self.states[name] = state or {}
end

---@param self FSM.Fields
---@param rows FSM.Row[]
function module.defineTransitions(self, rows)
  local changes = {}
  for _, row in ipairs(rows) do
    local from, to = row.from or row[1], row.to or row[2]
    expect_name(to, "a transition's `to`")
    for _, source in ipairs(type(from) == "table" and from or { from or false }) do
      expect_name(source or nil, "a transition's `from`")
      changes[#changes + 1] = { from = source, to = to }
    end
  end
  for _, change in ipairs(changes) do
    self.transitions[change.to] = self.transitions[change.to] or {}
    self.transitions[change.to][change.from] = true
  end
  self._known = nil
end

---@param self FSM.Fields
---@param name string
---@return boolean changed
---@return string? refusal
function module.transitionTo(self, name)
  expect_name(name, "a state's name")
  if self._exiting[coroutine.running() or "main"] then
    return false, ("refused goto %s: `exit` may ask for no change"):format(name)
  end
  local changed, refusal = prepare(self, name):go_to(name)
  if not changed then
    return false, refusal
  end
  local exit = current(self, "exit")
  if exit then
    ---@type thread|string
    local thread
    local failure = calls.attempt(function()
      thread = coroutine.running() or "main"
      self._exiting[thread] = true
      exit()
    end)
    self._exiting[thread] = nil
    calls.rethrow(failure)
  end

  self.currentStateName = name
  local enter = current(self, "enter")
  if enter then
    enter()
  end
  return true
end

---@param self FSM.Fields
---@param dt number
function module.update(self, dt)
  local update = current(self, "update")
  if update then
    update(dt)
  end
end

calls.bind(module, "new", function(initial)
  expect_name(initial, "the initial state")
  local self = setmetatable({ currentStateName = initial, states = {}, transitions = {} }, module)
  self._exiting = setmetatable({}, { __mode = "k" })
  for _, method in ipairs({ "defineState", "defineTransitions", "transitionTo", "update" }) do
    calls.bind(self, method, function(...)
      -- Found at each call, so that a subclass can take over the metatable.
      return getmetatable(self).__index[method](self, ...)
    end)
  end
  return self
end)

return module
