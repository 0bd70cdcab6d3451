#!lua flags=allow-oom
-- Drops the fact that a replica has applied, and gives it the next. One replica has the turn at a
-- time, so that facts are applied in order. Returns 0 to any other, and nothing at the end.
local facts, turn = KEYS[1], KEYS[2]
local replica, applied, lease_ms = ARGV[1], ARGV[2], ARGV[3]
if (redis.call("GET", turn) or replica) ~= replica then
  return 0
end
if redis.call("LINDEX", facts, 0) == applied then
  redis.call("LPOP", facts)
end
local fact = redis.call("LINDEX", facts, 0)
if fact then
  redis.call("SET", turn, replica, "PX", lease_ms)
else
  redis.call("DEL", turn)
end
return fact
