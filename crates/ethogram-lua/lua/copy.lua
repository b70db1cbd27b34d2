-- Copies a table. Lua does that many times faster than calls into it from Rust would.

local next = next

---@param original table
---@return table copy
---@return integer size
return function(original)
  local copy, size = {}, 0
  for key, value in next, original do
    copy[key], size = value, size + 1
  end
  return copy, size
end
