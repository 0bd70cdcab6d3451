#!lua flags=allow-oom
-- Gives a group its next messages: first those that another reader has left unfinished.
local stream = KEYS[1]
local group, idle_ms, count = ARGV[1], ARGV[2], ARGV[3]

if redis.call("XLEN", stream) == 0 then
  return {}
end
-- This fails harmlessly when the group exists.
redis.pcall("XGROUP", "CREATE", stream, group, "0")

local messages = redis.call("XAUTOCLAIM", stream, group, "any", idle_ms, "0", "COUNT", count)[2]
local fresh = redis.call("XREADGROUP", "GROUP", group, "any", "COUNT", count, "STREAMS", stream, ">")
for _, message in ipairs(fresh and fresh[1][2] or {}) do
  table.insert(messages, message)
end
return messages
