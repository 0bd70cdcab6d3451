#!lua flags=allow-oom
-- The only writer of logs. Returns 1, or 0 and writes nothing if the head is not the one expected.
-- It runs in a full Redis too, so that games that have started can finish.
local log, deadlines, followers = KEYS[1], KEYS[2], KEYS[3]
local game_id, first_version, previous_hash = ARGV[1], ARGV[2], ARGV[3]
local due, engine, signal_prefix = ARGV[4], ARGV[5], ARGV[6]
-- A payload and a hash follow for each entry.
local count = tonumber(ARGV[7])
local rest = 7 + 2 * count
-- Most appends bring nothing more. The last eight come with one that opens, shows or ends a game.
local outbox, news, outbox_channel = KEYS[4], ARGV[rest + 1] or "", ARGV[rest + 2]
local seed, unfinished, public_games, finished, archived = KEYS[5], KEYS[6], KEYS[7], KEYS[8], KEYS[9]
local milestone, time, seal = ARGV[rest + 3], ARGV[rest + 4], ARGV[rest + 5]

-- An error does not undo a script's writes, so everything that could fail is read first.
local head = redis.call("XREVRANGE", log, "+", "-", "COUNT", 1)[1]
if milestone == "opened" then
  if head or redis.call("SISMEMBER", archived, game_id) == 1 or redis.call("EXISTS", seed) == 0 then
    return 0
  end
elseif not head or head[1] ~= (first_version - 1) .. "-0" or head[2][4] ~= previous_hash then
  return 0
end
local engines = redis.call("HKEYS", followers)
if news ~= "" then
  redis.call("XLEN", outbox)
end
if milestone then
  redis.call("SCARD", unfinished)
  redis.call("ZCARD", public_games)
  redis.call("ZCARD", finished)
end

-- This is the first write, so it needs no read before it.
if due == "0" then
  redis.call("ZREM", deadlines, game_id)
else
  redis.call("ZADD", deadlines, due, game_id)
end
for n = 1, count do
  local id, payload, hash = (first_version + n - 1) .. "-0", ARGV[6 + 2 * n], ARGV[7 + 2 * n]
  if n == count and milestone == "ended" then
    redis.call("XADD", log, id, "p", payload, "h", hash, "s", seal)
  else
    redis.call("XADD", log, id, "p", payload, "h", hash)
  end
end
if milestone == "ended" then
  redis.call("DEL", seed, followers)
  redis.call("SREM", unfinished, game_id)
  redis.call("ZREM", public_games, game_id)
  redis.call("ZADD", finished, time, game_id)
elseif milestone == "opened" then
  redis.call("PERSIST", seed)
  redis.call("SADD", unfinished, game_id)
elseif milestone == "shown" then
  redis.call("ZADD", public_games, time, game_id)
end

if news ~= "" then
  redis.call("XADD", outbox, "*", "m", news)
  redis.call("PUBLISH", outbox_channel, outbox)
end
for _, follower in ipairs(engines) do
  if follower ~= engine then
    redis.call("PUBLISH", signal_prefix .. follower, game_id)
  end
end
return 1
