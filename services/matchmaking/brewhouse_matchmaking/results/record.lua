#!lua flags=allow-oom
-- Appends a game's result unless it is there already, and lists it where it belongs.
-- KEYS: the results, their positions, the public results, the erased players, the stages; then for
-- each player their history and their public history.
-- ARGV: the game id, its FinishedGame, 1 if it is public; then each player's id.
local results, positions, public_results, erased, stages = unpack(KEYS)
local game, finished, public = ARGV[1], ARGV[2], ARGV[3] == '1'

if redis.call('HEXISTS', positions, game) == 1 then
  return 0
end

local position = redis.call('XLEN', results) + 1
redis.call('XADD', results, position, 'game', finished)
redis.call('HSET', positions, game, position)
redis.call('HDEL', stages, game)
if public then
  redis.call('ZADD', public_results, position, position)
end
for nth = 1, #ARGV - 3 do
  local player, history, public_history = ARGV[3 + nth], KEYS[4 + 2 * nth], KEYS[5 + 2 * nth]
  if redis.call('SISMEMBER', erased, player) == 0 then
    redis.call('ZADD', history, position, position)
    if public then
      redis.call('ZADD', public_history, position, position)
    end
  end
end
redis.call('PUBLISH', results, '')
return position
