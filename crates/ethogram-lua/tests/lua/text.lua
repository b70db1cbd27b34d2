local check = require("check")
local ethogram = require("ethogram")
local test, equal, fails = check.test, check.equal, check.fails

---@param text string
---@param options? ethogram.Options
---@return ethogram.Machine
local function first(text, options)
  return ethogram.parse(text, options):machines()[1]
end

test("every type goes in and comes out", function()
  local machine = first([[
    enum Mood { Calm, Angry }
    machine M(i: int, f: float, d: duration, v: vec2, w: vec3, t: text, b: bool, m: Mood) {
      var friend: agent = none
      state A { }
    }]])
  local vars = {
    i = -3,
    f = 2,
    d = 0.3,
    v = { 1, 2 },
    w = { x = 1, y = 2, z = 3 },
    t = "é",
    b = false,
    m = "Angry",
  }
  local agent = machine:start({ vars = vars })
  vars.v = { x = 1, y = 2 }
  equal(agent:vars(), vars)
  agent:set("friend", agent)
  assert(rawequal(agent:get("friend"), agent))
  agent:set("friend", nil)
  equal(agent:get("friend"), nil)

  local stranger = machine:start({ vars = vars })
  for _, case in ipairs({
    { "i", 1.5, "`i`" },
    { "m", "Sad", "Mood" },
    { "d", 0 / 0, "no duration" },
    { "t", "\255", "not UTF-8" },
    { "v", {}, "`v` must be of type vec2, not list" },
    { "f", print, "got function" },
    { "friend", stranger, "another world" },
    { "frend", 1, "did you mean" },
  }) do
    fails(function()
      agent:set(case[1], case[2])
    end, "text.lua:", case[3])
  end
  equal(agent:vars(), vars)
end)

test("an action is finished by its ticket, or cancelled", function(log, note)
  local tickets = {}
  local agent = first(
    [[
    event stop
    extern action ask(question: text) -> duration
    machine M {
      var answer = 0s
      state A { run { loop { answer = await ask("when") } }; on stop -> B }
      state B { }
    }]],
    {
      actions = {
        ask = {
          run = function(agent, question)
            log[#log + 1], tickets[#tickets + 1] = agent:phase() .. " " .. question, agent:ticket()
            return ethogram.waiting
          end,
          cancel = note("cancel"),
        },
      },
    }
  ):start()
  assert(agent:actions()[1].ticket == tickets[1])
  equal(agent:world():finish(tickets[1], 2), true)
  agent:tick(1)
  equal(
    { agent:dispatch("stop"), agent:get("answer"), agent:world():finish(tickets[2], 3) },
    { "taken", 2, false }
  )
  equal(log, { "start when", "start when", "cancel" })
end)

test("the stack", function(log)
  local agent = first(
    'machine M { state A { blocks C }; state B { label late { log "late" } }; state C { } }'
  ):start()
  agent:world():set_observer(function(record)
    log[#log + 1] = record.kind ~= "event" and record.kind ~= "dropped" and record.description
      or nil
  end)
  agent:queue_push("C")
  agent:push("B", "late")
  equal(
    { agent:stack(), agent:push("A") },
    { { "C", "B", "A" }, false, "refused push A: A is already on the stack" }
  )
  agent:pop()
  agent:clear_stack()
  equal({ agent:state(), (agent:pop()) }, { nil, false })
  equal(
    table.concat(log, ", "):gsub(", refused[^,]*", ""),
    "pause A, enter B, log late, pause B, enter C, exit C, resume B, exit B, exit A"
  )
end)

test("groups, shared values and broadcasts", function()
  local machine = first([[
    shared pause = 1s
    event ring(after: duration)
    machine M { var rung = 0s; on ring(after) { rung = after + pause }; state A { } }]])
  local world = ethogram.world()
  world:set_shared("pause", ethogram.duration(2))
  local near, far = world:spawn(machine, { key = 7 }), world:spawn(machine, { group = "far" })
  world:set_shared("pause", world:shared("pause") + 1)
  world:broadcast("ring", 1)
  for _ = 1, 60 do
    world:tick(ethogram.hz(60), "default")
  end
  equal(
    { near:get("rung"), near:now(), near:key(), far:get("rung"), far:group() },
    { 4, 1, 7, 0, "far" }
  )
end)

test("imports are read once, relative to their importer", function(log)
  local files = {
    ["ai/guard.fsm"] = '\239\187\191import "./arms/../base.fsm"\r\nimport "arms/bow.fsm"\r\nmachine M { var n = N; state A { } }',
    ["ai/arms/bow.fsm"] = 'import "../base.fsm"',
    ["ai/base.fsm"] = "const N = 4",
  }
  local function read(path)
    log[#log + 1] = path
    return files[path], "no such file"
  end
  equal(ethogram.load("ai/guard.fsm", { read = read }):machine("M"):start():get("n"), 4)
  files["ai/base.fsm"] = "\255\254" .. ("const N = 5"):gsub(".", "%0\0")
  equal(ethogram.load("ai/guard.fsm", { read = read }):machine("M"):start():get("n"), 5)
  files["ai/base.fsm"] = "// caf\233"
  fails(function()
    ethogram.load("ai/guard.fsm", { read = read })
  end, "`ai/base.fsm` is not UTF-8")
  files["ai/base.fsm"] = nil
  fails(function()
    ethogram.load("ai/guard.fsm", { read = read })
  end, "ai/guard.fsm:1", "no such file")
  fails(function()
    ethogram.load("missing.fsm")
  end, "cannot read `missing.fsm`")
end)

test("mistakes are strings that say where and why", function()
  fails(function()
    ethogram.parse("machine M { state A { after 1s -> B } }", { name = "m.fsm" })
  end, "m.fsm:1:")
  local text =
    "extern fn speed() -> float; machine M { var v = 0.0; state A { update { v = speed() } } }"
  fails(function()
    ethogram.parse(text)
  end, "`speed`")
  local agent = first(text, { functions = { speed = tostring } }):start()
  fails(function()
    agent:tick(-1)
  end, "not negative")
  fails(function()
    agent.tick(1, 1) ---@diagnostic disable-line: param-type-mismatch
  end, "expected an agent, got number", "`:`")
  fails(function()
    agent:tick(1)
  end, "faulted in M.A", "float")
end)

local COUNTER = "machine M { var n = 0; state A { run { loop { wait random(1s, 2s); n += %d } } } }"

test("a snapshot replays, and brings back an agent with its fields", function()
  local world = ethogram.world(3)
  local agent = world:spawn(first(COUNTER:format(1)), { data = "kept" })
  local snapshot, start = world:snapshot(), world:checksum()
  world:tick(10)
  local later = world:checksum()
  agent:despawn()
  equal({ agent:status(), agent:is_alive(), world:count() }, { "despawned", false, 0 })
  world:restore(snapshot)
  equal({ world:checksum(), world:agents()[1].data }, { start, "kept" })
  world:tick(10)
  assert(world:checksum() == later and later ~= start)
  fails(function()
    ethogram.world():restore(snapshot)
  end, "another world")
end)

test("saves move worlds and agents, and a reload keeps them running", function()
  local machine, world, other = first(COUNTER:format(1)), ethogram.world(), ethogram.world()
  local agent = world:spawn(machine, { name = "a" })
  world:tick(2)
  equal({ other:load(world:save(), machine), other:checksum() }, { {}, world:checksum() })
  equal(other:load_agents(world:save_agents({ agent }), machine)[1]:get("n"), agent:get("n"))
  fails(function()
    other:load(world:save():sub(1, -2), machine)
  end, "save")
  equal(other:count(), 2)

  local before = agent:get("n")
  equal(world:reload(first(COUNTER:format(100))), {})
  world:tick(2)
  assert(agent:get("n") >= before + 100 and (agent:get("n") - before) % 100 == 0)
  assert(#world:reload(first("machine M { state B { } }")) > 0 and agent:is_in("B"))
end)

local DUNGEON = "extern action roam(); machine Chest { }; machine Orc { run { await roam() } }"

---@param log any[] # It gets the `data` of each agent whose action is restored.
---@return ethogram.Library
local function dungeon(log)
  local function roam(agent)
    log[#log + 1] = agent:phase() == "restored" and (agent.data or "no data") or nil
    return ethogram.waiting
  end
  return ethogram.parse(DUNGEON, { actions = { roam = roam } })
end

test("a loaded agent never gets the table of one that had its handle", function(log)
  local library, elsewhere = dungeon(log), ethogram.world()
  elsewhere:spawn(library:machine("Orc"))
  elsewhere:tick(1)
  for _, machine in ipairs(library:machines()) do
    local world = ethogram.world()
    local stranger = world:spawn(machine, { data = "gold" })
    fails(function()
      world:load(elsewhere:save(), first("machine Other { }"))
    end, "`Orc` has agents")
    assert(rawequal(world:agents()[1], stranger))
    world:load(elsewhere:save(), library)
    equal({ world:agents()[1]:machine(), world:agents()[1].data }, { "Orc" })
  end
  equal(log, { "no data", "no data" })
end)

test("agents keep their tables across a load of the world's own past", function(log)
  local library, world = dungeon(log), ethogram.world()
  local orc = world:spawn(library:machine("Orc"), { data = "old" })
  local early = world:save()
  world:spawn(library:machine("Orc"), { data = "undone" })
  local abandoned = world:save()
  world:load(early, library)
  assert(rawequal(world:agents()[1], orc))
  equal(world:spawn(library:machine("Chest")).data, nil)
  world:load(abandoned, library)
  equal(log, { "old", "no data", "no data" })
end)

test("the agents of a removed machine are dropped only on purpose", function(log)
  local world, without = ethogram.world(), first("machine Chest { }")
  local orc = world:spawn(dungeon(log):machine("Orc"))
  fails(function()
    world:reload(without)
  end, "`Orc` has agents")
  world:drop_if_removed("Orc")
  equal({ world:reload(without)[1].kind, orc:is_alive() }, { "machine_lost", false })
end)
