#!lua flags=allow-oom
-- Notes an outage if no engine has vouched for the service lately, and leases the games that are
-- due. Returns those games, and the outages that ended at or after `known_until`.
local pulse, outages, deadlines = KEYS[1], KEYS[2], KEYS[3]
local now, vouched, known_until = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
local longest_gap, memory, lease, count = tonumber(ARGV[4]), ARGV[5], ARGV[6], tonumber(ARGV[7])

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

local due = redis.call("ZRANGE", deadlines, "-inf", now, "BYSCORE", "LIMIT", 0, count)
for _, game_id in ipairs(due) do
  redis.call("ZADD", deadlines, now + lease, game_id)
end
return { due, redis.call("ZRANGE", outages, known_until, "+inf", "BYSCORE", "WITHSCORES") }
