#!lua flags=allow-oom
-- Says whether this engine has streams on a game, and for which seats, and tells the other engines
-- if that is a change. Returns the hash of the log's head, and every follower.
local log, followers, deadlines = KEYS[1], KEYS[2], KEYS[3]
local game_id, engine, signal_prefix, following, seats = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local look_soon = ARGV[6]

local head = redis.call("XREVRANGE", log, "+", "-", "COUNT", 1)[1]
local unfinished = head and not head[2][6]
local before = redis.call("HGET", followers, engine)
local after = following == "1" and unfinished and seats or false

if before ~= after then
  if after then
    redis.call("HSET", followers, engine, after)
  else
    redis.call("HDEL", followers, engine)
  end
  -- The seat that has gone may be the one to move.
  if before and before:find("[^ " .. (after or "") .. "]") then
    redis.call("ZADD", deadlines, "XX", "LT", look_soon, game_id)
  end
  for _, follower in ipairs(redis.call("HKEYS", followers)) do
    if follower ~= engine and (before or "") ~= (after or "") then
      redis.call("PUBLISH", signal_prefix .. follower, game_id)
    end
  end
end
return { head and head[2][4] or "", redis.call("HGETALL", followers) }
