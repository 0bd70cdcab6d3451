#!lua flags=allow-oom
-- Replaces a value, or with an empty one deletes it, unless it has changed since it was read.
-- It runs when Redis is full, so that players can still refresh their tokens and finish games.
local expected, replacement = ARGV[1], ARGV[2]
if (redis.call('GET', KEYS[1]) or '') ~= expected then
  return 0
end
if replacement == '' then
  redis.call('DEL', KEYS[1])
else
  redis.call('SET', KEYS[1], replacement)
end
return 1
