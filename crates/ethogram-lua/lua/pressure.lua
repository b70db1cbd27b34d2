-- Tells the collector of memory that it cannot see, so that dropped snapshots do not pile up.

local collectgarbage, pcall = collectgarbage, pcall

--- Lua 5.1 cannot say whether its collector is running, and a sandbox may have no way to step it.
---@param kilobytes integer
return function(kilobytes)
  local can_tell, is_running = pcall(collectgarbage, "isrunning")
  if is_running or not can_tell then
    pcall(collectgarbage, "step", kilobytes)
  end
end
