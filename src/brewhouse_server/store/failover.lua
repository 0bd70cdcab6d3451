#!lua flags=allow-oom
-- Every change to whether failover is held.
-- KEYS: the fence. ARGV: the operation, and then its own arguments.
local fence, operation = KEYS[1], ARGV[1]

if operation == "claim" then
  -- One process at a time looks after the hold, so that two don't keep undoing each other's work.
  local keeper, lease_ms = ARGV[2], ARGV[3]
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local holder, since = unpack(redis.call("HMGET", fence, "keeper", "keeper_time"))
  if holder == keeper or math.abs(now - (since or 0)) > tonumber(lease_ms) then
    redis.call("HSET", fence, "keeper", keeper, "keeper_time", string.format("%.0f", now))
  end
  return redis.call("HGETALL", fence)
elseif operation == "release" then
  redis.call("HDEL", fence, "held")
  return redis.call("HSET", fence, "release", ARGV[2])
elseif operation == "hold" then
  -- Refused if there has been a release since the keeper's claim.
  if (redis.call("HGET", fence, "release") or "") ~= ARGV[2] then
    return false
  end
  return redis.call("HSET", fence, "held", 1)
end
