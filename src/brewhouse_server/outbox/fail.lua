#!lua flags=allow-oom
-- Counts a failure, and sets the message aside when it has had too many. Returns 1 if it did.
local stream, failures, set_aside = KEYS[1], KEYS[2], KEYS[3]
local group, id, message, problem, most = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])

if #redis.call("XPENDING", stream, group, id, id, 1) == 0 then
  return 0
end
local field = group .. " " .. id
if redis.call("HINCRBY", failures, field, 1) < most then
  -- The counts of messages that succeed in the end go with the key.
  redis.call("EXPIRE", failures, 3600)
  return 0
end
redis.call("XADD", set_aside, "*", "m", message, "group", group, "problem", problem)
redis.call("XACK", stream, group, id)
redis.call("HDEL", failures, field)
return 1
