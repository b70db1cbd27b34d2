-- Runs a script inside LÖVE, as an interpreter would: love FOLDER script.lua ARGUMENT..
---@diagnostic disable: undefined-global, deprecated

---@param arguments string[]
function love.load(arguments)
  assert(loadfile(arguments[1]))(unpack(arguments, 2))
  love.event.quit()
end
