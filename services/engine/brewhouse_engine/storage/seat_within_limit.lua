#!lua
-- Lists a game among a player's, unless they have the most that they may. Returns whether it did.
local games = KEYS[1]
local game_id, now, most = ARGV[1], ARGV[2], tonumber(ARGV[3])

if not redis.call("ZSCORE", games, game_id) and redis.call("ZCARD", games) >= most then
  return 0
end
redis.call("ZADD", games, now, game_id)
return 1
