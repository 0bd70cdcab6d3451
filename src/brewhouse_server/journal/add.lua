#!lua flags=allow-oom
-- Queues facts for the journal, and says whether the deployment has one.
local deployment, pending, channel = KEYS[1], KEYS[2], ARGV[1]
if (redis.call("HGET", deployment, "journal") or "") == "" then
  return 0
end
redis.call("RPUSH", pending, unpack(ARGV, 2))
redis.call("PUBLISH", channel, "")
return 1
