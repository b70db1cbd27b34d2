-- A frozen client: later releases must run it unedited, and it must print expected.txt.

local ethogram = require("ethogram")

---@param ... any
local function say(...)
  local words = {}
  for index = 1, select("#", ...) do
    local word = select(index, ...)
    if word ~= nil then
      words[#words + 1] = type(word) == "number" and ("%g"):format(word) or tostring(word)
    end
  end
  print(table.concat(words, " "))
end

---@param what string
---@param work function
---@param ... any
local function attempt(what, work, ...)
  local ok, failure = pcall(work, ...)
  say(what, ok and "works" or "raises a " .. type(failure))
end

---@param record ethogram.Record
local function trace(record)
  local text = record.kind == "log" and record.text or nil
  local subject = record.event or record.action or record.state
  local operation, trigger
  if record.cause then
    operation, trigger = record.cause.operation, record.cause.trigger
  end
  say(record.tick, record.name, record.kind, subject, text, record.values[1], operation, trigger)
end

---@param world ethogram.World
---@param times integer
local function tick(world, times)
  for _ = 1, times do
    world:tick(ethogram.hz(10))
  end
end

---@param path string
local function from_text(path)
  attempt("bad text", ethogram.parse, "machine")
  attempt("unbound", ethogram.load, path)
  local library = ethogram.load(path, {
    functions = {
      toll = function(agent, wheels, weight)
        return agent.data.per_wheel * wheels + weight
      end,
    },
    actions = {
      crank = {
        run = function(agent, wanted)
          local turns = (agent:memo() or 0) + (agent:phase() == "poll" and 1 or 0)
          agent:set_memo(turns)
          say("crank", agent:phase(), turns)
          return turns < wanted and ethogram.running or turns
        end,
        cancel = function(agent)
          agent:log("dropped the crank")
        end,
      },
      ask = function()
        return ethogram.waiting
      end,
    },
    on_despawn = function(agent)
      agent:log("farewell")
    end,
  })
  local keeper, world = library:machine("Keeper"), ethogram.world(7)
  say(keeper:name(), table.concat(keeper:states(), " "), #library:machines())
  world:set_observer(trace)
  local ada = world:spawn(keeper, {
    name = "ada",
    key = 9,
    group = "gates",
    vars = { post = { x = 1, y = 2 } },
    data = { per_wheel = 2 },
  })
  world:set_shared("tariff", 1.5)
  ada:send("cart", 4, 0.5)
  tick(world, 1)
  say(ada:dispatch("cart", 2, 1), ada:dispatch("calm"), (ada:go_to("Asleep")))
  attempt("misspelt", ada.go_to, ada, "Aslep")
  attempt("mistyped", ada.set, ada, "carts", "two")

  local snapshot, checksum = world:snapshot(), world:checksum()
  world:broadcast("alarm")
  world:tick(0.1, "gates")
  say(table.concat(ada:stack(), " "), ada:is_in("Opening"))
  world:restore(snapshot)
  say("restored", world:checksum() == checksum)

  local later = ethogram.world()
  attempt("no save", later.load, later, "hello", library)
  say(#later:load(world:save(), library), "adjustments")
  later:set_observer(trace)
  ada = assert(later:find("ada"))
  ada.data = { per_wheel = 3 }
  tick(later, 2)
  local action = ada:actions()[1]
  say(action.name, later:finish(action.ticket, true), later:finish(action.ticket, true))
  tick(later, 3)
  say(ada:get("takings"), ada:vars().carts, ada:get("post").y, later:shared("tariff"))
  say(ada:machine(), ada:group(), ada:key(), ada:now(), ada:status(), later:count())

  later:on_fault(function(fault)
    say(fault.agent:name(), "stopped")
  end)
  ada:send("share", 0)
  tick(later, 1)
  ada:reset()
  ada:force("Hiding")
  local copies = later:load_agents(later:save_agents({ ada }), library)
  copies[1]:despawn()
  say(copies[1]:is_alive(), copies[1]:status())
  local text = 'import "sizes.fsm"\nmachine Keeper { var carts = SIZE; state Waiting { } }'
  local edited = ethogram.parse(text, {
    read = function(name)
      return name == "sizes.fsm" and "const SIZE = 3" or nil
    end,
  })
  local kinds = {}
  for _, adjustment in ipairs(later:reload(edited)) do
    kinds[adjustment.kind] = true
  end
  say(kinds.state_lost, kinds.variable_lost, ada:state())
end

local function from_tables()
  attempt("unknown field", ethogram.machine, { sattes = {} })
  local dog = ethogram.machine({
    name = "Dog",
    events = { noise = { "float" } },
    vars = { barks = ethogram.int(2), nap = ethogram.duration(1.5) },
    initial = "Dozing",
    states = {
      Dozing = {
        resume = function(agent)
          agent:send_after(ethogram.ticks(1), "kick")
        end,
        observe = {
          kick = function()
            error("yelp")
          end,
        },
        transitions = { { after = ethogram.ticks(50), to = "Gone" } },
        on = {
          noise = {
            push = "Barking",
            urgent = true,
            guard = function(_, volume)
              return volume > 1
            end,
          },
        },
      },
      Barking = {
        on = { FINISHED = { pop = true } },
        run = {
          {
            as_long_as = function(agent)
              return agent:get("barks") > 0
            end,
            { race = { { { wait = 0.2 } }, { { wait_for = "hush" } } } },
            function(agent)
              agent:set("barks", agent:get("barks") - 1)
              say("rolls", agent:random_int(1, 1000))
            end,
          },
        },
      },
      Gone = { kind = "final" },
    },
  })
  local rex = dog:start({ name = "rex", keep_history = true })
  say(rex:dispatch("noise", 0.5), rex:dispatch("noise", 2), rex:get("nap"))
  tick(rex:world(), 2)
  rex:dispatch("hush")
  attempt("a kick", rex.tick, rex, 0.1)
  say(rex:status(), rex:fault().state)
  rex:reset()
  say(rex:clear_stack(), rex:push("Gone"), rex:status())
  for _, record in ipairs(rex:history()) do
    trace(record)
  end
end

local function adapters()
  local task, truck = require("fsm2").new(), { fuel = 2 }
  task.addTickFunctions({
    {
      "Driving",
      function(it)
        it.fuel = it.fuel - 1
      end,
    },
  })
  task:addTransition(
    "*",
    function(it)
      return it.fuel == 0
    end,
    "Stranded",
    function()
      return "help"
    end
  )
  say(task.tick(truck), task.get(), task.tick(truck), task.get(), task.set("Flying"))

  local enemy = require("FSM").new("Idle")
  enemy:defineState("Idle", {
    update = function(dt)
      say("idles for", dt)
      enemy:transitionTo("Chase")
    end,
    exit = function()
      say("stirs")
    end,
  })
  enemy:defineTransitions({ { { "Idle", "Attack" }, "Chase" }, { from = "Chase", to = "Attack" } })
  say((enemy:transitionTo("Attack")))
  enemy:update(0.5)
  say(enemy.currentStateName, enemy.transitions.Chase.Idle)
end

from_text((...) or "keeper.fsm")
from_tables()
adapters()
