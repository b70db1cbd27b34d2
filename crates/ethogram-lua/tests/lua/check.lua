-- What the tests assert with. It runs in every dialect.

local check = {}

---@param value any
---@return string
local function show(value)
  if type(value) == "number" then
    return ("%.7g"):format(value)
  elseif type(value) == "string" then
    return ("%q"):format(value)
  elseif type(value) ~= "table" or getmetatable(value) then
    return tostring(value)
  end
  local fields = {}
  for key, field in pairs(value) do
    fields[#fields + 1] = (type(key) == "number" and ("%03d"):format(key) or key)
      .. " = "
      .. show(field)
  end
  table.sort(fields)
  return "{ " .. table.concat(fields, ", ") .. " }"
end

---@param name string
---@param body fun(log: any[], note: fun(line: any): function)
function check.test(name, body)
  local log = {}
  local ok, failure = pcall(body, log, function(line)
    return function()
      log[#log + 1] = line
    end
  end)
  if not ok then
    error(("FAILED: %s\n%s"):format(name, tostring(failure)), 0)
  end
end

---@param actual any
---@param expected any
function check.equal(actual, expected)
  if show(actual) ~= show(expected) then
    error(("\n  expected %s\n  but got  %s"):format(show(expected), show(actual)), 2)
  end
end

--- The body must raise a string that has each of the parts.
---@param body function
---@param ... string
function check.fails(body, ...)
  local ok, message = pcall(body)
  if ok or type(message) ~= "string" then
    error("expected a string to be raised, but got " .. show(message), 2)
  end
  for _, part in ipairs({ ... }) do
    if not message:find(part, 1, true) then
      error(("expected %q in:\n%s"):format(part, message), 2)
    end
  end
end

--- Whether all that `make` returns is collected once nothing else holds it.
---@param make fun(): any[]
---@return boolean
function check.is_collected(make)
  local watched = setmetatable({}, { __mode = "v" })
  -- In a coroutine, so that no stale register of this one holds anything.
  coroutine.wrap(function()
    for index, value in ipairs(make()) do
      watched[index] = value
    end
    assert(next(watched))
  end)()
  for _ = 1, 3 do
    collectgarbage("collect")
  end
  return next(watched) == nil
end

return check
