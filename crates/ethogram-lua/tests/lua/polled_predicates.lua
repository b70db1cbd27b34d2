local check = require("check")
local fsm2 = require("fsm2")
local test, equal = check.test, check.equal

local function always()
  return true
end

---@param log string[]
---@param name string
---@param answer any
---@return function
local function asks(log, name, answer)
  return function()
    log[#log + 1] = name
    return answer
  end
end

test("addTransition gives true, or false for bad arguments", function()
  ---@type table
  local m = fsm2.new()
  equal({
    m.addTransition(nil, always, "B"),
    m.addTransition("A", true, "B"),
    m.addTransition("A", always, nil),
    m.addTransition("A", always, "*"),
    m.addTransition("A", always, "B", "action"),
    m.addTickFunctions({ { "A", always }, { "B", 1 } }),
  }, { false, false, false, false, false, false })
  equal({ m.get(), m.tick() }, {})
  equal(
    { m.addTransition("A", always, "B"), m:addTransition("B", always, "A", always) },
    { true, true }
  )
end)

test("the first state with behaviour is the start, and `*` is skipped", function()
  local a, b, c = fsm2.new(), fsm2.new(), fsm2.new()
  a.addTransition("X", always, "Y")
  b.addTickFunctions({ { "*", always }, { "Y", always }, { "X", always } })
  c.addTransition("*", always, "Z")
  equal({ a.get(), b:get(), c.get() }, { "X", "Y", "Z" })
  c.addTransition("W", always, "Z")
  equal(c.get(), "W")
end)

test("a state may be listed with no tick function", function(log, note)
  local m = fsm2.new()
  equal(m.addTickFunctions({ { "idle", nil }, { "busy", note("busy") } }), true)
  m.addTransition("idle", always, "busy")
  m.tick()
  m.tick()
  equal(log, { "busy" })
end)

test("a tick function may yield", function()
  local m = fsm2.new()
  m.addTickFunctions({ { "A", coroutine.yield } })
  m.addTransition("A", always, "B")
  local resume = coroutine.wrap(m.tick)
  equal({ resume("world"), m.get() }, { "world", "A" })
  resume()
  equal(m.get(), "B")
end)

test("every function gets the one world, whatever it is", function(log)
  local m = fsm2.new()
  local function see(...)
    log[#log + 1] = { select("#", ...), (...) }
    return true
  end
  m.addTickFunctions({ { "A", see } })
  m.addTransition("A", see, "A", see)
  for _, world in ipairs({ { {} }, { 0.1 }, { false }, { "text" }, { print }, {} }) do
    for _, tick in ipairs({
      m.tick,
      function(it)
        return m:tick(it)
      end,
    }) do
      tick(world[1])
      equal(#log, 3)
      for _ = 1, 3 do
        local seen = table.remove(log)
        assert(seen[1] == 1 and rawequal(seen[2], world[1]))
      end
    end
  end
end)

test(
  "a later tick function replaces, and that of `*` is only for states with none",
  function(log, note)
    local m = fsm2.new()
    m.addTickFunctions({ { "A", note("old") }, { "*", note("any") } })
    m.addTickFunctions({ { "A", note("older") }, { "A", note("new") } })
    m.addTransition("A", always, "B")
    m.addTransition("B", always, "A")
    m.tick()
    m.tick()
    equal(log, { "new", "any" })
  end
)

test("the tick function, the state's conditions in order, then those of `*`", function(log, note)
  local m = fsm2.new()
  m.addTickFunctions({ { "A", note("tick") } })
  m.addTransition("*", asks(log, "any 1", nil), "B")
  m.addTransition("A", asks(log, "own 1", false), "B")
  m.addTransition("*", asks(log, "any 2", 0), "C")
  m.addTransition("A", asks(log, "own 2", nil), "B")
  m.addTransition("*", asks(log, "any 3", true), "B")
  m.tick()
  equal({ m.get(), log }, { "C", { "tick", "own 1", "own 2", "any 1", "any 2" } })
end)

test("the state changes, then the action runs and gives tick's results, once a tick", function(log)
  local m = fsm2.new()
  m.addTransition("A", asks(log, "A", ""), "B", function()
    return m.get(), 2
  end)
  m.addTransition("B", asks(log, "B", true), "C")
  equal({ { m.tick() }, log }, { { "B", 2 }, { "A" } })
  equal({ { m.tick() }, m.get() }, { {}, "C" })
end)

test("a state that is only a target does nothing, until it is given something", function(log, note)
  local m = fsm2.new()
  m.addTransition("A", always, "End")
  m.addTickFunctions({ { "*", note("tick") } })
  m.addTransition("*", asks(log, "any", true), "A")
  m.tick()
  m.tick()
  equal({ m.get(), log }, { "End", { "tick" } })
  m.addTickFunctions({ { "End", note("end") } })
  m.tick()
  equal({ m.get(), log }, { "A", { "tick", "end", "any" } })
end)

test("set runs nothing, takes a target-only state and rejects an unknown one", function(log, note)
  local m = fsm2.new()
  m.addTransition("A", always, "B", note("to B"))
  m.addTransition("B", always, "End", note("to End"))
  equal(
    { m.set("End"), m.set("Nowhere"), m.set("*"), m.get(), log },
    { true, false, false, "End", {} }
  )
  m:set("B")
  m.tick()
  equal(log, { "to End" })
end)

test("two transitions may share both ends", function()
  local m = fsm2.new()
  for n = 1, 2 do
    m.addTransition(
      "A",
      function(world)
        return world == n
      end,
      "B",
      function()
        return n
      end
    )
  end
  equal({ m.tick(2), m.set("A"), (m.tick(1)) }, { 2, true, 1 })
end)

test("a `*` transition fires even in its target", function(log, note)
  local m = fsm2.new()
  m.addTickFunctions({ { "A", always } })
  m.addTransition("*", always, "A", note("again"))
  m.tick()
  m.tick()
  equal(log, { "again", "again" })
end)

test("errors propagate with their value or their traceback, and the machine goes on", function(log)
  local m, thrown = fsm2.new(), {}
  local function explode(world)
    return world == nil or error(world)
  end
  m.addTransition("A", function(world)
    return not explode(world)
  end, "B")
  m.addTransition("A", asks(log, "second", true), "C", error)
  check.fails(function()
    m.tick("boom")
  end, "boom", "stack traceback", "explode")
  assert(select(2, pcall(m.tick, thrown)) == thrown)
  equal({ m.get(), log }, { "A", {} })
  equal({ (pcall(m.tick)), m.get(), log }, { false, "C", { "second" } })
end)

test("callbacks may call the machine", function(log, note)
  local m = fsm2.new()
  local function reenter()
    m.addTransition("B", always, "C", function()
      m.tick()
    end)
    m.set("B")
    m.tick()
    log[#log + 1] = m.get()
  end
  m.addTickFunctions({ { "A", reenter }, { "C", note("in C") } })
  m.addTransition("A", asks(log, "skipped", true), "A")
  m.tick()
  m.tick()
  equal(log, { "in C", "C", "in C" })
end)

test("dump prints the machine", function()
  local m = fsm2.new()
  m.addTickFunctions({ { "A", always } })
  m.addTransition("*", always, "B", always)
  equal(m.dump(), "current state: A\nA (tick function)\nB\n*\n  -> B (action)")
end)

test("a machine that refers to itself is collected", function()
  assert(check.is_collected(function()
    local m = fsm2.new()
    m.addTransition("A", function()
      return m.get()
    end, "B")
    m.tick(m)
    return { m }
  end))
end)
