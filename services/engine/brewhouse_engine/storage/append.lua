#!lua flags=allow-oom
-- The only writer of logs. Returns 1, or 0 and writes nothing if the head is not the one expected.
-- It runs in a full Redis too, so that games that have started can finish.
local log, deadlines, followers = KEYS[1], KEYS[2], KEYS[3]
local game_id, version, previous_hash, payload, hash = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local due, engine, signal_prefix = ARGV[6], ARGV[7], ARGV[8]
-- Most entries bring nothing more. The last eight come with one that opens, shows or ends a game.
local outbox, news, outbox_channel = KEYS[4], ARGV[9] or "", ARGV[10]
local seed, unfinished, public_games, finished, archived = KEYS[5], KEYS[6], KEYS[7], KEYS[8], KEYS[9]
local milestone, time, seal = ARGV[11], ARGV[12], ARGV[13]

-- An error does not undo a script's writes, so everything that could fail is read first.
local head = redis.call("XREVRANGE", log, "+", "-", "COUNT", 1)[1]
if milestone == "opened" then
  if head or redis.call("SISMEMBER", archived, game_id) == 1 or redis.call("EXISTS", seed) == 0 then
    return 0
  end
elseif not head or head[1] ~= (version - 1) .. "-0" or head[2][4] ~= previous_hash then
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
if milestone == "ended" then
  redis.call("XADD", log, version .. "-0", "p", payload, "h", hash, "s", seal)
  redis.call("DEL", seed, followers)
  redis.call("SREM", unfinished, game_id)
  redis.call("ZREM", public_games, game_id)
  redis.call("ZADD", finished, time, game_id)
else
  redis.call("XADD", log, version .. "-0", "p", payload, "h", hash)
  if milestone == "opened" then
    redis.call("PERSIST", seed)
    redis.call("SADD", unfinished, game_id)
  elseif milestone == "shown" then
    redis.call("ZADD", public_games, time, game_id)
  end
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
