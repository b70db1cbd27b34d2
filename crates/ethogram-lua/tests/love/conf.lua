-- It needs no screen and no sound.
---@diagnostic disable: undefined-global, deprecated

---@param settings table
function love.conf(settings)
  for _, module in ipairs({ "audio", "graphics", "joystick", "sound", "video", "window" }) do
    settings.modules[module] = false
  end
end

--- LÖVE's own would show the error, and wait.
---@param message string
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), "\n")
  os.exit(1)
end
