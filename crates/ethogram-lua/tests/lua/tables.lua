local check = require("check")
local ethogram = require("ethogram")
local test, equal, fails = check.test, check.equal, check.fails

test("every kind of transition", function(log)
  local function hit(agent, damage)
    agent:set("health", agent:get("health") - damage)
  end
  local agent = ethogram
    .machine({
      parameters = { patience = "duration" },
      vars = { health = 10, hits = ethogram.int(0) },
      events = { hit = { "float" } },
      initial = "Idle",
      transitions = {
        {
          when = function(it)
            return it:get("health") <= 0
          end,
          to = "Dead",
          urgent = true,
        },
      },
      states = {
        Idle = { on = { noise = "Look" }, defer = { "hit" } },
        Look = {
          on = {
            hit = {
              push = "Hurt",
              action = hit,
              guard = function(_, damage)
                return damage > 1
              end,
            },
          },
          transitions = {
            {
              after = function(it)
                return it:get("patience")
              end,
              to = "Bored",
            },
          },
        },
        Hurt = { transitions = { { after = ethogram.ticks(1), pop = true } } },
        Bored = { transitions = { { always = true, to = "Wait" } } },
        Wait = {
          on = { hit = hit },
          transitions = { { when = tostring, lasting = 5, restart = "Wait" } },
        },
        Dead = { kind = "final" },
      },
    })
    :start({ vars = { patience = 2 } })
  agent:world():set_observer(function(record)
    log[#log + 1] = record.kind == "enter" and record.state .. " " .. record.tick or nil
  end)
  equal(
    { agent:dispatch("hit", 4), agent:dispatch("noise"), agent:get("health") },
    { "deferred", "taken", 6 }
  )
  agent:tick(1)
  equal(agent:dispatch("hit", 1), "dropped")
  for _ = 2, 8 do
    agent:tick(1)
  end
  agent:send("hit", 6)
  agent:tick(1)
  equal(
    { agent:status(), log },
    { "ended", { "Look 0", "Hurt 0", "Bored 3", "Wait 3", "Wait 8", "Dead 9" } }
  )
end)

test("regions and history", function()
  local legs =
    { name = "Legs", states = { { name = "Stand", on = { go = "Run" } }, { name = "Run" } } }
  local on = { name = "On", kind = "parallel", states = { legs, { name = "Arms" } } }
  local agent = ethogram
    .machine({
      states = {
        {
          name = "Awake",
          on = { doze = "Asleep" },
          states = { on, { name = "Before", kind = "deep_history" } },
        },
        { name = "Asleep", on = { wake = "Before" } },
      },
    })
    :start()
  for _, event in ipairs({ "go", "doze", "wake" }) do
    agent:dispatch(event)
  end
  equal(
    { agent:leaves(), agent:active() },
    { { "Run", "Arms" }, { "Awake", "On", "Legs", "Run", "Arms" } }
  )
end)

test("every kind of step", function(log)
  local function say(word)
    return function(agent)
      log[#log + 1] = word .. " " .. math.floor(agent:now())
    end
  end
  local function no() end
  local function twice(agent)
    return agent:phase() == "start" and ethogram.running
  end
  local run = {
    { times = 2, { wait = 1 }, say("lap") },
    { hold = { { await = twice, name = "draw" } } },
    { when = no, say("never"), otherwise = { say("drawn") } },
    {
      race = {
        {
          {
            await = function()
              return ethogram.waiting
            end,
            cancel = say("cancel"),
          },
        },
        { { wait = 1 }, say("won") },
      },
    },
    {
      all = {
        {
          wait = function()
            return 2
          end,
        },
        {
          { wait_for = "go" },
          say("go"),
        },
      },
    },
    {
      choose = {
        { guard = no, say("never") },
        {
          weight = function()
            return 2
          end,
          streak = 1,
          say("chosen"),
        },
      },
    },
    { loop = { { wait_until = tostring }, "break" } },
    { as_long_as = no, { wait = 1 } },
    function(agent)
      agent:jump("last")
    end,
  }
  local agent = ethogram
    .machine({ states = { A = { run = run, labels = { last = { { every_tick = say("end") } } } } } })
    :start()
  for tick = 1, 7 do
    if tick == 5 then
      agent:send("go")
    end
    agent:tick(1)
  end
  equal(
    log,
    { "lap 1", "lap 2", "drawn 3", "cancel 4", "won 4", "go 5", "chosen 6", "end 6", "end 7" }
  )
end)

test("one error lists the mistakes, each with its path", function()
  ---@type table
  local wrong =
    { states = { A = { entre = print, on = { go = 3 } }, B = { run = { { wait = "soon" } } } } }
  fails(
    function()
      ethogram.machine(wrong)
    end,
    "machine.states.A: unexpected field `entre`",
    "machine.states.A.on.go: expected a table, got number",
    "machine: it needs `initial`",
    "machine.states.B.run[1].wait: expected a time in seconds, got string"
  )
  fails(function()
    ethogram.machine({ states = { Idle = { on = { go = "Idel" } } } })
  end, "`Idel`", "--> ", "tables.lua:")
end)

test("a table that holds itself is refused", function()
  local state = { initial = "A" }
  state.states = { A = state, B = state }
  fails(function()
    ethogram.machine(state)
  end, "hold themselves")
end)
