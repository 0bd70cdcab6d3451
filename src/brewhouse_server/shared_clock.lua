#!lua flags=allow-oom
-- Returns Redis's time, the correction to it, and the latest time that any process has told.
-- ARGV: the correction that the caller knows, its time, and perhaps a correction to replace it.
local clock = KEYS[1]
local known, told, replacement = ARGV[1], ARGV[2], ARGV[3]

local stored = redis.call("HMGET", clock, "correction", "latest")
local correction, latest = stored[1] or "0 0", stored[2] or "0"
if known == correction and (replacement or tonumber(told) > tonumber(latest)) then
  correction, latest = replacement or correction, told
  redis.call("HSET", clock, "correction", correction, "latest", latest)
end
local time = redis.call("TIME")
return {time[1] * 1000 + math.floor(time[2] / 1000), correction, latest}
