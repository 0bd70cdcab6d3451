#!lua
-- Counts a player's blocks and adds one, in one step. Returns 0 if there is no room for it.
local blocks, blockers = unpack(KEYS)
local player, other, most = unpack(ARGV)

if redis.call('SISMEMBER', blocks, other) == 0 and redis.call('SCARD', blocks) >= tonumber(most) then
  return 0
end
redis.call('SADD', blocks, other)
redis.call('SADD', blockers, player)
return 1
