-- Reads any value as a vector. Only Lua can index all that games use for one, such as LuaJIT's cdata.

local pcall, tonumber, type = pcall, tonumber, type

---@param value any
---@param key string|integer
---@return any
local function get(value, key)
  return value[key]
end

--- Userdata, cdata and strict tables raise an error for a field that they lack.
---@param value any
---@param name string
---@param index integer
---@return number?
local function part(value, name, index)
  local ok, found = pcall(get, value, name)
  if type(value) == "table" and not (ok and found) then
    ok, found = pcall(get, value, index)
  end
  return ok and tonumber(found) or nil
end

---@param value any
---@return number? x
---@return number? y
---@return number? z
return function(value)
  return part(value, "x", 1), part(value, "y", 2), part(value, "z", 3)
end
