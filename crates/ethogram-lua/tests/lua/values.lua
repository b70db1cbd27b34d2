local check = require("check")
local ethogram = require("ethogram")
local test, equal, fails = check.test, check.equal, check.fails

---@param text string
---@param options? ethogram.Options
---@return ethogram.Agent
local function start(text, options)
  return ethogram.parse(text, options):machines()[1]:start()
end

test("any value with x and y is a vector", function()
  local agent = start("machine M { var at: vec2; var aim: vec3 }")
  local strict = setmetatable({ x = 1, y = 2 }, {
    __index = function(_, key)
      error("there is no " .. key)
    end,
  })
  agent:set("at", strict)
  equal(agent:get("at"), { x = 1, y = 2 })

  local has_ffi, ffi = pcall(require, "ffi")
  if has_ffi then
    agent:set("at", ffi.new("struct { double x, y; }", 3, 4))
    agent:set("aim", ffi.new("struct { float x, y; int64_t z; }", 5, 6, 7))
    equal(agent:vars(), { at = { x = 3, y = 4 }, aim = { x = 5, y = 6, z = 7 } })
    fails(function()
      agent:set("at", ffi.new("float[2]"))
    end, "expected a value that a machine can hold")
  end
  fails(function()
    agent:set("at", ethogram.ticks(1))
  end, "expected a value that a machine can hold, got userdata")
end)

test("where no type is declared, a table is a vector only if that loses nothing", function()
  local world = ethogram.world(1)
  for _, kept in ipairs({
    { 1, 2, 3, 4 },
    { x = 1, y = 2, step = 4 },
    { 16777217, 1 },
    { "1", "2" },
  }) do
    world:set_shared("it", kept)
    equal(world:shared("it"), kept)
  end
  world:set_shared("it", { 1, 2 })
  equal(world:shared("it"), { x = 1, y = 2 })
end)

test("tables are lists, maps and records, by the declared type", function()
  local told
  local agent = start(
    [=[record Job { worth: float, time: duration = 1s, crew: [agent] = [] }
      event give(jobs: [Job]); extern fn tell(jobs: [int: Job]) -> [float]
      machine M {
        var stock: [text: int]; var odds: [float]; var order = ""
        on give(jobs) { odds = tell([7: jobs[0]]); order = "{stock.keys()}" }
      }]=],
    {
      functions = {
        tell = function(_, jobs)
          told = jobs
          return { 1, 2 }
        end,
      },
    }
  )
  agent:set("stock", { y = 1, x = 2, wood = 3 })
  local jobs = { { worth = 2, time = 0.25, crew = { false, agent } } }
  agent:dispatch("give", jobs)
  equal(
    { told[7].worth, told[7].time, told[7].crew[1], told[7].crew[2] == agent },
    { 2, 0.25, false, true }
  )
  equal(
    agent:vars(),
    { stock = { y = 1, x = 2, wood = 3 }, odds = { 1, 2 }, order = "[wood, x, y]" }
  )
  agent:set("stock", {})
  equal(agent:get("stock"), {})

  local circle = {}
  circle[1] = circle
  for _, case in ipairs({
    { { 1, nil, 3 }, "must have only the keys 1 to n" },
    { { "one" }, "`odds`[0] must be of type float, not text" },
    { circle, "holds itself" },
  }) do
    fails(function()
      agent:set("odds", case[1])
    end, case[2])
  end
end)

test("a step in seconds keeps time like a rate", function()
  for _, rate in ipairs({ 30, 60, 120, 144 }) do
    local agent, ticks = start("machine M { state A { after 2s -> B }; state B { } }"), 0
    while agent:is_in("A") do
      agent:tick(1 / rate)
      ticks = ticks + 1
    end
    equal({ ticks, agent:now() }, { 2 * rate, 2 })
  end
end)

test("a restore brings back the table of an agent that no script had met", function()
  local world =
    start("event breed; machine M { on breed { spawn Young() } }; machine Young { }"):world()
  local first = world:snapshot()
  for _ = 1, 2 do
    world:restore(first)
    world:snapshot()
    world:agents()[1]:dispatch("breed")
    local snapshot = world:snapshot()
    local young = world:agents()[2]
    young:despawn()
    world:restore(snapshot)
    assert(rawequal(world:agents()[2], young))
  end
end)

test("a float from a machine is the time that it prints as", function()
  local function delay(agent)
    return agent:get("delay")
  end
  local agent = ethogram
    .machine({
      vars = { delay = 0.2, pause = ethogram.duration(0) },
      states = { { name = "A", transitions = { { after = delay, to = "B" } } }, { name = "B" } },
    })
    :start()
  for _ = 1, 12 do
    agent:tick(1 / 60)
  end
  agent:set("pause", delay(agent))
  equal({ agent:state(), agent:get("pause") == 0.2 }, { "B", true })
end)

test("limits can be set, and warnings read", function()
  local agent = start("event hurt; event breed; machine M { on hurt { }; on breed { spawn M() } }")
  local world = agent:world()
  world:set_limit("agents", 1)
  agent:send("hrut")
  agent:send("breed")
  fails(function()
    world:tick(1)
  end, "faulted")
  local description = "no machine in the world has the event `hrut`; did you mean `hurt`?"
  equal(
    { world:count(), world:warnings() },
    { 1, { { agent = agent, description = description } } }
  )

  world:set_limit("agents", 2)
  agent:reset()
  agent:send("breed")
  world:tick(1)
  equal({ world:count(), world:warnings() }, { 2, {} })
  fails(function()
    ---@diagnostic disable-next-line: param-type-mismatch
    world:set_limit("mail", 1)
  end, "there is no limit `mail`; there are: work, agents, letters, memory")
end)
