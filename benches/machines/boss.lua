-- The boss of examples/boss as a coroutine. The game resumes each boss once in a tick, and a boss
-- looks at what it is waiting for. Times are whole nanoseconds, as in the engine, so that both
-- reach the same result.

---@class Host
---@field has_clear_line fun(id: integer): boolean
---@field player_is_close fun(id: integer): boolean
---@field play fun(id: integer, clip: string)
---@field has_played fun(id: integer): boolean
---@field between fun(id: integer, low: integer, high: integer): integer
---@field fraction fun(id: integer): number

---@class Boss
---@field id integer
---@field health number
---@field hitbox string
---@field pace number
---@field hits integer
---@field combo integer
---@field combo_ends integer
---@field evade_ready integer
---@field streaks integer[] picks in a row, or if negative, misses
---@field touched_wall boolean
---@field resume? fun(...: any)

---@type Host, integer
local host, count = ...
local has_clear_line, player_is_close = host.has_clear_line, host.player_is_close
local play, has_played = host.play, host.has_played
local yield = coroutine.yield

local MS = 1000000
local ENRAGED_PACE = 0.6
local STREAKS, DROUGHTS = { 2, 1, 2, 1 }, { 5, 7, 5, 3 }

local now = 0

---@param time integer
---@param pace number
---@return integer
local function scaled(time, pace)
  return math.floor(time * pace + 0.5)
end

---@param boss Boss
---@param clip string
local function animate(boss, clip)
  local id = boss.id
  play(id, clip)
  repeat
    yield()
  until has_played(id)
end

---@param wind_up string
---@param active string
---@param recovery string
---@param shape string
---@return fun(boss: Boss)
local function strike(wind_up, active, recovery, shape)
  return function(boss)
    animate(boss, wind_up)
    boss.hitbox = shape
    animate(boss, active)
    boss.hitbox = "Off"
    animate(boss, recovery)
  end
end

---@param boss Boss
local function dash(boss)
  animate(boss, "dash_wind_up")
  boss.hitbox, boss.touched_wall = "Body", false
  play(boss.id, "dash")
  local deadline, playing = now + 400 * MS, true
  while true do
    yield()
    if boss.touched_wall or now >= deadline then
      break
    end
    playing = playing and not has_played(boss.id)
  end
  boss.hitbox = "Off"
  animate(boss, boss.touched_wall and "rebound" or "skid")
end

local ATTACKS = {
  strike("slash_wind_up", "slash", "slash_recover", "Blade"),
  strike("throw_wind_up", "throw", "throw_recover", "Needle"),
  dash,
  strike("slam_wind_up", "slam", "slam_recover", "Shockwave"),
}

---@type integer[]
local free = {}

---@param boss Boss
---@return integer
local function choose(boss)
  local streaks, clear, roll = boss.streaks, has_clear_line(boss.id), host.fraction(boss.id)
  local picked, overdue, choices = 0, -1, 0
  for attack = 1, 4 do
    if attack ~= 2 or clear then
      if -streaks[attack] - DROUGHTS[attack] > overdue then
        picked, overdue = attack, -streaks[attack] - DROUGHTS[attack]
      end
      if streaks[attack] < STREAKS[attack] then
        choices = choices + 1
        free[choices] = attack
      end
    end
  end
  if picked == 0 then
    picked = free[math.floor(roll * choices) + 1]
  end
  for attack = 1, 4 do
    if attack == picked then
      streaks[attack] = math.max(streaks[attack], 0) + 1
    else
      streaks[attack] = math.min(streaks[attack], 0) - ((attack ~= 2 or clear) and 1 or 0)
    end
  end
  return picked
end

---Returns whether it has to slip away.
---@param boss Boss
---@param since integer
---@param looks_at_once boolean
---@return boolean
local function idle(boss, since, looks_at_once)
  local id = boss.id
  local deadline = since + scaled(host.between(id, 500 * MS, 750 * MS), boss.pace)
  if not looks_at_once then
    yield()
  end
  while now < deadline do
    if now >= boss.evade_ready and player_is_close(id) then
      return true
    end
    yield()
  end
  return false
end

---@param boss Boss
---@param since integer
---@param looks_at_once boolean
local function fight(boss, since, looks_at_once)
  while true do
    if idle(boss, since, looks_at_once) then
      boss.evade_ready = now + 4000 * MS
      animate(boss, "evade")
    else
      ATTACKS[choose(boss)](boss)
    end
    since, looks_at_once = now, false
  end
end

---@param boss Boss
local function stagger(boss)
  boss.hitbox, boss.hits, boss.combo = "Off", 0, 0
  animate(boss, "stagger")
  local deadline = now + scaled(3000 * MS, boss.pace)
  repeat
    yield()
  until now >= deadline
  fight(boss, deadline, true)
end

---@type Boss[]
local bosses = {}
for id = 1, count do
  local boss = {
    id = id - 1,
    health = 800.0,
    hitbox = "Off",
    pace = 1.0,
    hits = 0,
    combo = 0,
    combo_ends = 0,
    evade_ready = 0,
    streaks = { 0, 0, 0, 0 },
    touched_wall = false,
  }
  boss.resume = coroutine.wrap(fight)
  boss.resume(boss, now, false)
  bosses[id] = boss
end

local game = {}

---@param id integer
---@param damage number
function game.hit(id, damage)
  local boss = bosses[id + 1]
  if not boss.resume then
    return
  end
  boss.health, boss.hits = boss.health - damage, boss.hits + 1
  if boss.health < 320 then
    boss.pace = ENRAGED_PACE
  end
  boss.combo = now < boss.combo_ends and boss.combo + 1 or 1
  boss.combo_ends = now + 2000 * MS
  if boss.health <= 0 then
    boss.hitbox, boss.resume = "Off", nil
  elseif boss.hits >= 11 or boss.combo >= 6 then
    boss.resume = coroutine.wrap(stagger)
    boss.resume(boss)
  end
end

---@param id integer
function game.touched_wall(id)
  bosses[id + 1].touched_wall = true
end

---@param step integer
function game.tick(step)
  now = now + step
  for id = 1, count do
    local resume = bosses[id].resume
    if resume then
      resume()
    end
  end
end

return game
