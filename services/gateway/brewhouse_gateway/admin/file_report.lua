#!lua
-- Stores a report and adds it to its lists, unless it is there already.
local bodies, counter = KEYS[1], KEYS[2]
local id, body = ARGV[1], ARGV[2]
if redis.call('HSETNX', bodies, id, body) == 1 then
  local number = redis.call('INCR', counter)
  for list = 3, #KEYS do
    redis.call('ZADD', KEYS[list], number, id)
  end
end
