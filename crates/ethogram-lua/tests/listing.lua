-- Prints the entries of api/lua.txt: the definitions in a folder, once the modules that `require`
-- loads have been found to have exactly the functions and fields that those list.
--
--     lua listing.lua lua/types

local ethogram = require("ethogram")

---@alias Names table<string, boolean>

---@type table<string, Names> by class
local defined = {}

--- Each choice of a union is an entry apart, so that a union can gain one.
---@param entry string
---@param type string
local function print_choices(entry, type)
  local masked = type
  for _, brackets in ipairs({ "%b()", "%b<>", "%b{}" }) do
    masked = masked:gsub(brackets, function(inner)
      return ("."):rep(#inner)
    end)
  end
  local from = 1
  for choice in masked:gmatch("[^|]+") do
    print(entry .. ": " .. type:sub(from, from + #choice - 1))
    from = from + #choice + 1
  end
end

---@param class string
---@param name string
local function define(class, name)
  defined[class] = defined[class] or {}
  defined[class][name] = true
end

--- A description follows a `#`, or is on the lines above.
---@param path string
local function read_definitions(path)
  local class, signature, is_described = "", {}, false
  for line in io.lines(path) do
    local tag, rest = line:match("^%-%-%-@(%a+) (.*)")
    local name, type = (rest or ""):gsub(" # .*", ""):match("^(%S*) ?(.*)")
    local owner, separator, method = line:match("^function (%w+)([.:])([%w_]+)")
    local is_item = owner or tag == "class" or tag == "alias" or tag == "field"
    assert(not is_item or is_described or line:find(" # "), "it has no description: " .. line)
    is_described = line:find("^%-%-%- ") or is_described and (tag == "param" or tag == "return")
    if tag == "class" then
      class = name:gsub(":", "")
      print("class " .. rest)
    elseif tag == "alias" then
      print_choices("alias " .. name, type)
    elseif tag == "field" then
      define(class, (name:gsub("?", "")))
      print_choices("field " .. class .. "." .. name, type)
    elseif tag == "param" then
      local mark = name == "..." and "..." or name:match("?$") or ""
      signature[#signature + 1] = { "parameter " .. #signature + 1 .. mark, type }
    elseif tag == "return" then
      signature.results = (signature.results or 0) + 1
      signature[#signature + 1] =
        { "result " .. signature.results, name:find("<") and rest or name }
    elseif owner then
      owner = separator == ":" and "ethogram." .. owner or owner
      define(owner, method)
      local entry = "function " .. owner .. separator .. method
      print(entry)
      for _, part in ipairs(signature) do
        print_choices(entry .. " " .. part[1], part[2])
      end
      signature = {}
    end
  end
end

---@type table<string, Names> by class
local found = {}

---@param class string
---@param name any
local function find(class, name)
  found[class] = found[class] or {}
  if type(name) == "string" and not name:find("^_") then
    found[class][name] = true
  end
end

--- For what a script is given.
---@param class string
---@param ... table
local function given(class, ...)
  for _, object in ipairs({ ... }) do
    for name in pairs(object) do
      find(class, name)
    end
  end
end

--- For what a script writes: a table that notes each field that it has or is asked for.
---@param class string
---@param fields? table
---@return any
local function written(class, fields)
  given(class, fields or {})
  return setmetatable(fields or {}, {
    __index = function(_, name)
      find(class, name)
    end,
  })
end

local function inspect_tables()
  local function idle() end
  local function block(fields)
    return written("ethogram.Block", fields)
  end
  local state = written("ethogram.State", {
    transitions = {
      written("ethogram.Transition", { when = idle }),
      written("ethogram.Transition", { always = true, guard = idle }),
    },
    run = {
      block({ idle }),
      block({ wait_for = "bell" }),
      block({ await = idle }),
      block({ when = idle }),
      block({ choose = { written("ethogram.Choice") } }),
    },
  })
  local definition = written("ethogram.Definition", { states = { state, { name = "B" } } })
  definition.allow = { written("ethogram.Allow", { from = "A" }) }
  state.name = "A"
  given("ethogram.State", state)
  given("ethogram.Definition", definition)
  local machine = ethogram.machine(definition)
  machine:start(written("ethogram.Start"))
  ethogram.world():spawn(machine, written("ethogram.Spawn"))
  local actions = { go = written("ethogram.Action", { run = idle }) }
  ethogram.parse("extern action go()", written("ethogram.Options", { actions = actions }))
end

local function inspect_objects()
  local text = [[extern action go(); event bell
    machine M { var zero = 0
      state A { run { log "hello"; await go() }; on bell -> B }
      state B { update { zero = 1 / zero } } }]]
  local actions = {
    go = function()
      return ethogram.waiting
    end,
  }
  local library, world = ethogram.parse(text, { actions = actions }), ethogram.world()
  world:set_observer(function(record)
    given("ethogram.Record", record)
    given("ethogram.Cause", record.cause)
  end)
  world:on_fault(function(fault)
    given("ethogram.Fault", fault)
  end)
  local machine = library:machine("M")
  local agent = world:spawn(machine, { data = true })
  given("ethogram.PendingAction", agent:actions()[1])
  agent:dispatch("bell")
  agent:send("bel")
  world:tick(1)
  given("ethogram.Warning", world:warnings()[1])
  given("ethogram.Adjustment", world:reload(ethogram.parse("machine M { }"))[1])
  given("ethogram", ethogram)
  given("ethogram.Library", library, getmetatable(library))
  given("ethogram.Machine", machine, getmetatable(machine))
  given("ethogram.World", world, getmetatable(world))
  given("ethogram.Agent", agent, getmetatable(agent))
  given("fsm2", (require("fsm2")))
  given("fsm2.Machine", require("fsm2").new())
  given("FSM", (require("FSM")))
  given("FSM.Machine", require("FSM").new("Idle"))
end

---@param class string
---@param parent string
local function inherit(class, parent)
  for name in pairs(defined[parent]) do
    define(class, name)
  end
end

---@param some table<string, Names>
---@param others table<string, Names>
---@param complaint string
local function expect_among(some, others, complaint)
  for class, names in pairs(some) do
    for name in pairs(names) do
      assert(others[class] and others[class][name], class .. "." .. name .. complaint)
    end
  end
end

for _, module in ipairs({ "ethogram", "fsm2", "FSM" }) do
  read_definitions((...) .. "/" .. module .. ".lua")
end
inherit("ethogram.Definition", "ethogram.State")
inherit("ethogram.Start", "ethogram.Spawn")
inspect_tables()
inspect_objects()
expect_among(found, defined, " is not in the definitions")
for _, class in ipairs({ "ethogram.Block", "ethogram.Choice" }) do
  found[class]["[integer]"] = true
end
expect_among(defined, found, " is only in the definitions")
