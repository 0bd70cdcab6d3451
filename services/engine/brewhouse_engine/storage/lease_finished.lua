#!lua flags=allow-oom
-- Returns games that ended by `cutoff`, and makes them look younger, so that no other engine is
-- given them for a while.
local finished = KEYS[1]
local cutoff, lease, count = ARGV[1], ARGV[2], ARGV[3]

local games = redis.call("ZRANGE", finished, "-inf", cutoff, "BYSCORE", "LIMIT", 0, count)
for _, game_id in ipairs(games) do
  redis.call("ZADD", finished, cutoff + lease, game_id)
end
return games
