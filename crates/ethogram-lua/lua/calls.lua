-- What `fsm2` and `FSM` share: how scripts call them, and how they call scripts.

---@type fun(): string
local traceback = ...

---@class ethogram.Calls
local calls = {}

--- Gives an object a function that may be called with a dot or with a colon.
---@param object table
---@param name string
---@param body function
function calls.bind(object, name, body)
  object[name] = function(...)
    if rawequal((...), object) then
      return body(select(2, ...))
    end
    return body(...)
  end
end

---@param thrown any
---@return { thrown: any }
local function catch(thrown)
  return { thrown = type(thrown) == "string" and thrown .. "\n" .. traceback() or thrown }
end

--- Calls a script's function from inside the engine, where an error would fault the agent and
--- become a string. The failure is for `rethrow`, once the engine has returned.
---@param body function
---@param ... any at most one
---@return any result
---@return { thrown: any }? failure
function calls.protect(body, ...)
  local has_argument, argument = select("#", ...) > 0, ...
  local ok, result = xpcall(function()
    if has_argument then
      return (body(argument))
    end
    return (body())
  end, catch)
  if ok then
    return result
  end
  -- When memory or the stack runs out, `catch` may not get to run.
  return nil, type(result) == "table" and result or { thrown = result }
end

--- Plain Lua 5.1 cannot yield through `xpcall`.
local CAN_YIELD = coroutine.wrap(function()
  return xpcall(function()
    coroutine.yield(true)
  end, tostring)
end)()

---@param inner thread
---@param ok boolean
---@param ... any what it yielded, or threw
---@return { thrown: any }? failure
local function relay(inner, ok, ...)
  if not ok then
    local thrown = ...
    local has_trace = type(thrown) == "string" and debug
    return { thrown = has_trace and debug.traceback(inner, thrown) or thrown }
  elseif coroutine.status(inner) == "dead" then
    return nil
  end
  return relay(inner, coroutine.resume(inner, coroutine.yield(...)))
end

--- As `protect`, outside the engine and for a function that may yield.
---@param body function
---@return { thrown: any }? failure
function calls.attempt(body)
  if CAN_YIELD then
    return (select(2, calls.protect(body)))
  end
  local inner = coroutine.create(body)
  return relay(inner, coroutine.resume(inner))
end

---@param failure? { thrown: any }
function calls.rethrow(failure)
  if failure then
    error(failure.thrown, 0)
  end
end

return calls
