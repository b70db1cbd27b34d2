-- The scenario that every binding plays. examples/courier/README.md gives its steps.
--
--     lua courier.lua courier.fsm [--save FILE | --load FILE]

local ethogram = require("ethogram")

local source, option, path = ...
if not source or option and not (path and (option == "--save" or option == "--load")) then
  error("usage: courier.lua courier.fsm [--save FILE | --load FILE]", 0)
end

local library = ethogram.load(source, {
  functions = {
    fare = function(_, blocks, weight)
      return blocks * 2 + weight
    end,
  },
  actions = {
    walk = function(agent, blocks)
      local steps = (agent:memo() or 0) + (agent:phase() == "poll" and 1 or 0)
      agent:set_memo(steps)
      return steps < blocks * 2 and ethogram.running or steps
    end,
  },
})

---@param record ethogram.Record
local function trace(record)
  print(("%d %s %s"):format(record.tick, record.name, record.description))
end

---@param world ethogram.World
---@param times integer
local function tick(world, times)
  for _ = 1, times do
    world:tick(0.1)
  end
end

---@return string save
local function first_half()
  local courier, world = library:machine("Courier"), ethogram.world(7)
  world:set_observer(trace)
  local ada = world:spawn(courier, { name = "ada", vars = { tip = 0.5 } })
  local bo = world:spawn(courier, { name = "bo" })
  ada:send("order", "tea", 3, 1.5)
  bo:send("order", "ink", 1, 0.25)
  tick(world, 2)
  ada:send("bark", 0.3)
  tick(world, 2)
  return world:save()
end

---@param save string
local function second_half(save)
  print("loaded")
  local world = ethogram.world()
  world:load(save, library)
  world:set_observer(trace)
  assert(world:find("ada"), "the save lacks ada"):set("tip", 2)
  tick(world, 8)
  for _, agent in ipairs(world:agents()) do
    print(("%s is %s and earned %.2f"):format(agent:name(), agent:state(), agent:get("earned")))
  end
  print("checksum " .. world:checksum())
end

local save = option == "--load" and assert(io.open(path, "rb")):read("*a") or first_half()
if option == "--save" then
  local file = assert(io.open(path, "wb"))
  assert(file:write(save))
  assert(file:close())
end
second_half(save)
