#!lua flags=allow-oom
-- Appends an act and returns its number, or with a number, rewrites that act.
-- It runs when Redis is full, since that is when an admin is needed.
local act, number = ARGV[1], ARGV[2]
if number then
  return redis.call('LSET', KEYS[1], number - 1, act)
end
return redis.call('RPUSH', KEYS[1], act)
