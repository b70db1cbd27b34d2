-- Turns a native function, which returns a flag first, into one that raises a string.

---@param ok boolean
---@param ... any
---@return any ...
local function check(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

---@param native function
---@return function
return function(native)
  return function(...)
    return check(native(...))
  end
end
