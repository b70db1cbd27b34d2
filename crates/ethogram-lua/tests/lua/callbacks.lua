local check = require("check")
local ethogram = require("ethogram")
local test, equal, fails = check.test, check.equal, check.fails

---@param update fun(agent: ethogram.Agent, dt: number)
---@return ethogram.Machine
local function updating(update)
  return ethogram.machine({
    vars = { n = 0 },
    states = { { name = "A", update = update }, { name = "B" } },
  })
end

test("a callback gets the agent's own table, and may call back into it", function(log)
  local function enter(agent)
    log[#log + 1] =
      { agent.data, agent:state(), agent:group(), agent:cause().operation, agent:cause().from }
  end
  local door
  local function update(agent, dt)
    assert(rawequal(agent, door))
    door:set("n", dt)
    log[#log + 1] =
      { door:get("n"), door:go_to("B"), (door:go_to("A")), door:state(), door:dispatch("knock") }
  end
  door = ethogram
    .machine({
      vars = { n = 0 },
      states = {
        { name = "A", enter = enter, update = update },
        { name = "B", on = { knock = "C" } },
        { name = "C", enter = enter },
      },
    })
    :start({ data = "oak", group = "doors" })
  door:tick(0.5)
  equal(log, {
    { "oak", "A", "doors", "start" },
    { 0.5, true, false, "A", "queued" },
    { "oak", "C", "doors", "goto", "B" },
  })
end)

test("other agents are reached by mail, and the rest waits for `later`", function(log)
  local world = ethogram.world()
  ---@type ethogram.Library
  local library
  local function boss(agent)
    local minion = agent:spawn(library:machine("Minion"), { pace = 2 })
    minion:send("order", agent)
    fails(function()
      world:tick(1)
    end, "world:later")
    world:later(function()
      log[#log + 1] = { minion:get("pace"), world:count() }
      agent:despawn()
    end)
  end
  local function obey(_, from)
    log[#log + 1] = from:name()
    fails(function()
      from:state()
    end, "world:later")
  end
  library = ethogram.library({
    machines = {
      { name = "Boss", states = { A = { update = boss } } },
      {
        name = "Minion",
        parameters = { pace = "duration" },
        events = { order = { "agent" } },
        states = { A = { on = { order = obey } } },
      },
    },
  })
  world:spawn(library:machine("Boss"), { name = "boss" })
  world:tick(1)
  equal({ log, world:count() }, { { "boss", { 2, 2 } }, 1 })
end)

test("a callback may run another world, which may call back into the first", function()
  local outer
  local inner = updating(function()
    outer:set("n", 5)
  end):start()
  outer = updating(function(_, dt)
    inner:tick(dt)
  end):start()
  coroutine.wrap(function()
    outer:tick(1)
  end)()
  equal(outer:get("n"), 5)
  fails(function()
    outer:random()
  end, "only in one of the agent's callbacks")
end)

test("an observer may use the world, and hears all in order", function(log)
  local agent = ethogram
    .machine({ states = { { name = "A", update = tostring }, { name = "B", update = tostring } } })
    :start()
  agent:world():set_observer(function(record)
    if record.description == "exit A" then
      record.agent:go_to("A")
    end
    log[#log + 1] = record.description
  end)
  agent:go_to("B")
  equal(log, { "exit A", "enter B", "exit B", "enter A" })
end)

test("an error faults its agent alone, and keeps its traceback", function(log)
  local function explode()
    error("boom")
  end
  local machine = updating(function(agent)
    agent:set("n", agent:get("n") + 1)
    if agent.data then
      explode()
    end
  end)
  local world = ethogram.world()
  local bad, good = world:spawn(machine, { name = "bad", data = true }), world:spawn(machine)
  fails(function()
    world:tick(1)
  end, "bad faulted in Machine.A", "boom\nstack traceback", "explode")
  equal({ bad:status(), good:get("n") }, { "faulted", 1 })

  world:on_fault(function(fault)
    log[#log + 1] = fault.agent:name() .. " " .. fault.state
    fault.agent:despawn()
  end)
  bad:reset()
  world:tick(1)
  equal({ log, world:count() }, { { "bad A" }, 1 })
end)

test("a yield, endless recursion and an endless `later` are errors", function()
  local function recur()
    return 1 + recur()
  end
  for _, body in ipairs({ coroutine.yield, recur }) do
    local agent = updating(body):start()
    fails(
      coroutine.wrap(function()
        agent:tick(1)
      end),
      "faulted"
    )
  end
  local function again(world)
    world:later(again)
  end
  fails(function()
    again(ethogram.world())
  end, "10000 rounds")
end)

test(
  "a world, its machines and its agents are collected, however they refer to each other",
  function()
    assert(check.is_collected(function()
      local all = { ethogram.world() }
      all[2] = updating(function(agent)
        agent.data = all
      end)
      all[3] = all[1]:spawn(all[2], { data = all })
      all[1]:set_observer(function()
        all[2]:name()
      end)
      all[1]:tick(1)
      all[4] = all[1]:snapshot()
      return all
    end))
  end
)

test("a world keeps the functions that it runs, and lets go of the rest", function(log)
  local world = ethogram.world()
  local markers = setmetatable({}, { __mode = "v" })
  for version = 1, 4 do
    coroutine.wrap(function()
      local marker = { version }
      local machine = updating(function()
        log[#log + 1] = marker[1]
      end)
      markers[version] = marker
      world[version == 1 and "spawn" or "reload"](world, machine)
    end)()
    collectgarbage("collect")
    collectgarbage("collect")
    world:tick(1)
  end
  equal({ log, markers[1], markers[4] }, { { 1, 2, 3, 4 }, nil, { 4 } })
end)

test("a despawned agent's data is let go", function()
  local world = ethogram.world()
  assert(check.is_collected(function()
    local data = {}
    world:spawn(updating(print), { data = data }):despawn()
    return { data }
  end))
  equal(world:count(), 0)
end)
