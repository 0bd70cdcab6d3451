#!lua flags=allow-oom
-- Notes an outage if no engine has vouched for the service lately. Returns the pulse, and the
-- outages that ended at or after `known_until`.
local pulse, outages = KEYS[1], KEYS[2]
local now, vouched, known_until = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
local longest_gap, memory = tonumber(ARGV[4]), ARGV[5]

local stored = tonumber(redis.call("GET", pulse))
local last = math.max(stored or now, vouched)
if last ~= stored then
  redis.call("SET", pulse, last)
end
if now - last > longest_gap then
  -- While the outage lasts its start stays the same, so this moves its end.
  redis.call("ZADD", outages, "GT", now, last)
  redis.call("ZREMRANGEBYSCORE", outages, "-inf", now - memory)
end
return {last, redis.call("ZRANGE", outages, known_until, "+inf", "BYSCORE", "WITHSCORES")}
