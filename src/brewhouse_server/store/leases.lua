#!lua flags=allow-oom
-- Returns the members of a sorted set whose score is at most `now`, and moves their scores on.
local due = KEYS[1]
local now, lease, count = ARGV[1], ARGV[2], ARGV[3]

local members = redis.call("ZRANGE", due, "-inf", now, "BYSCORE", "LIMIT", 0, count)
for _, member in ipairs(members) do
  redis.call("ZADD", due, now + lease, member)
end
return members
