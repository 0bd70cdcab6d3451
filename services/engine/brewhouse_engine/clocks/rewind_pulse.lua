#!lua flags=allow-oom
-- Takes back a pulse that a fast clock has left in the future, where it would hide every outage.
local pulse, outages = KEYS[1], KEYS[2]
local now, future = tonumber(ARGV[1]), ARGV[2]

if tonumber(redis.call("GET", pulse)) > tonumber(future) then
  -- The clock's leap was noted as an outage, which starts at the last pulse that can be trusted.
  local leap = redis.call("ZRANGE", outages, "(" .. future, "+inf", "BYSCORE", "LIMIT", 0, 1)[1]
  -- An outage is named by its start, so the next one needs another.
  redis.call("SET", pulse, math.min(now, leap and leap - 1 or now))
end
