local FSM = require("FSM")
local check = require("check")
local test, equal = check.test, check.equal

---@param log string[]
---@return FSM.Machine
local function enemy(log)
  local fsm = FSM.new("Idle")
  for _, name in ipairs({ "Idle", "Chase", "Attack" }) do
    local function hook(sign)
      return function(...)
        log[#log + 1] = table.concat({ sign .. name, "in", fsm.currentStateName, ... }, " ")
      end
    end
    fsm:defineState(name, { enter = hook("+"), update = hook("~"), exit = hook("-") })
  end
  fsm:defineTransitions({
    { { "Idle", "Attack" }, "Chase" },
    { "Chase", "Attack" },
    { "Chase", "Idle" },
  })
  return fsm
end

test("a turnstile, with dot calls and named fields", function(log, note)
  local gate = FSM.new("Locked")
  gate.defineState("Locked", { enter = note("lock") })
  gate.defineState("Unlocked", { enter = note("unlock") })
  gate.defineTransitions({
    { from = "Locked", to = "Unlocked" },
    { from = { "Unlocked" }, to = "Locked" },
  })
  equal(
    { gate.transitionTo("Unlocked"), gate.transitionTo("Unlocked"), gate.transitionTo("Locked") },
    { true, false, true }
  )
  gate.update(1)
  equal(log, { "unlock", "lock" })
end)

test("a change runs exit, then enter, and update is the current state's", function(log)
  local fsm = enemy(log)
  fsm:update(0.1)
  fsm:transitionTo("Chase")
  fsm:update(0.25)
  fsm:transitionTo("Attack")
  equal(log, {
    "~Idle in Idle 0.1",
    "-Idle in Idle",
    "+Chase in Chase",
    "~Chase in Chase 0.25",
    "-Chase in Chase",
    "+Attack in Attack",
  })
end)

test("a refusal runs nothing, and says what is allowed", function(log)
  local fsm = enemy(log)
  equal(
    { fsm:transitionTo("Attack") },
    { false, "refused goto Attack: from Idle the `allow` table leads to Chase" }
  )
  equal(
    { fsm:transitionTo("Fly") },
    { false, "refused goto Fly: from Idle the `allow` table leads to Chase" }
  )
  equal({ fsm.currentStateName, log }, { "Idle", {} })
  equal({ fsm:transitionTo("Chase"), fsm:transitionTo("Idle") }, { true, true })
end)

test("with no table, nothing is allowed", function()
  local fsm = FSM.new("A")
  fsm:defineState("B", {})
  equal(
    { fsm:transitionTo("B") },
    { false, "refused goto B: from A the `allow` table leads to nothing" }
  )
end)

test("the fields can be read", function(log)
  local fsm, state = enemy(log), { update = print }
  fsm:defineState("Flee", state)
  assert(fsm.states.Flee == state and fsm.states.Idle.enter)
  equal(
    fsm.transitions,
    { Chase = { Idle = true, Attack = true }, Attack = { Chase = true }, Idle = { Chase = true } }
  )
end)

test("definitions may come late, and a state may lead to itself", function(log, note)
  local fsm = enemy({})
  fsm:transitionTo("Chase")
  fsm:defineTransitions({ { { "Chase", "Dead" }, "Dead" }, { "Chase", "Dead" } })
  fsm:defineState("Dead", { enter = note("+"), exit = note("-") })
  equal(
    { fsm:transitionTo("Dead"), fsm:transitionTo("Dead"), log },
    { true, true, { "+", "-", "+" } }
  )
end)

test("any string names a state", function()
  local fsm, from = FSM.new("(FSM)"), "(FSM)"
  for _, to in ipairs({ "", "*", "a b.c", "START", "待機", "none" }) do
    fsm:defineTransitions({ { from, to } })
    equal({ fsm:transitionTo(to), fsm.currentStateName }, { true, to })
    from = to
  end
end)

test("enter and update may change state at once, and exit may not", function(log)
  local fsm = enemy({})
  local function go(to)
    return function()
      local changed = fsm:transitionTo(to)
      log[#log + 1] = ("%s %s %s"):format(to, tostring(changed), fsm.currentStateName)
    end
  end
  fsm:defineState("Idle", { update = go("Chase"), exit = go("Chase") })
  fsm:defineState("Chase", { enter = go("Attack") })
  fsm:update(0)
  equal(log, { "Chase false Idle", "Attack true Attack", "Chase true Attack" })
end)

test("exit may yield", function()
  local fsm = enemy({})
  fsm.states.Idle.exit = function()
    equal(coroutine.yield("leaving"), "go on")
  end
  local resume = coroutine.wrap(function()
    return fsm:transitionTo("Chase")
  end)
  equal({ resume(), fsm.currentStateName }, { "leaving", "Idle" })
  equal({ resume("go on"), fsm.currentStateName }, { true, "Chase" })
end)

test("an error in exit keeps its traceback, and the state", function()
  local fsm = enemy({})
  local function stumble()
    error("tripped")
  end
  fsm.states.Idle.exit = function()
    stumble()
  end
  check.fails(function()
    fsm:transitionTo("Chase")
  end, "tripped", "stack traceback", "stumble")
  fsm.states.Idle.exit = nil
  equal(
    { fsm.currentStateName, (fsm:transitionTo("Attack")), fsm:transitionTo("Chase") },
    { "Idle", false, true }
  )
end)

test("a bad row adds none", function()
  local fsm = FSM.new("A")
  check.fails(function()
    fsm:defineTransitions({ { "A", "B" }, { to = "B" } })
  end, "`from` must be a string, not nil")
  equal(fsm.transitions, {})
end)

test("a machine that refers to itself is collected", function()
  assert(check.is_collected(function()
    local fsm = enemy({})
    fsm:transitionTo("Chase")
    return { fsm }
  end))
end)
