#!lua flags=allow-oom
-- Sends a set-aside message again, to the one group that failed on it. Returns 1 if it was there.
local stream, set_aside = KEYS[1], KEYS[2]
local id, channel = ARGV[1], ARGV[2]

local found = redis.call("XRANGE", set_aside, id, id)[1]
if not found then
  return 0
end
local message, group = found[2][2], found[2][4]
redis.call("XADD", stream, "*", "m", message, "only", group)
redis.call("XDEL", set_aside, id)
redis.call("PUBLISH", channel, "")
return 1
