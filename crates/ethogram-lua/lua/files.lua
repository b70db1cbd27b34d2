-- `ethogram.load`. It reads through the script's own `io`, so a sandbox without one stays closed.

---@type table
local module = ...

---@param path string
---@return string? text
---@return string? reason
local function read_file(path)
  if not io then
    return nil, "this Lua has no `io`; give a `read` function"
  end
  local file, reason = io.open(path, "rb")
  if not file then
    return nil, reason
  end
  local text, failure = file:read("*a")
  file:close()
  return text, failure
end

---@param path string
---@param options? table
---@return ethogram.Library
function module.load(path, options)
  if type(path) ~= "string" then
    error("expected a path, got " .. type(path), 2)
  end
  local all = { name = path, read = read_file }
  for key, value in pairs(options or {}) do
    all[key] = value
  end
  local text, reason = all.read(path)
  if not text then
    error(("cannot read `%s`: %s"):format(path, tostring(reason or "`read` gave nothing")), 2)
  end
  return module.parse(text, all)
end
