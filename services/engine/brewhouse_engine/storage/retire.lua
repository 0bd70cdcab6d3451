#!lua flags=allow-oom
-- Deletes all that Redis has of a game but its id, which keeps it from being made again.
-- Only a restore retires a game that is unfinished here, and then it brings the news of its end.
local log, seed, followers, archived, unfinished = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local finished, public_games, deadlines, outbox = KEYS[6], KEYS[7], KEYS[8], KEYS[9]
local game_id, news = ARGV[1], ARGV[2]

if redis.call("SADD", archived, game_id) == 1 and news ~= "" then
  redis.call("XADD", outbox, "*", "m", news)
end
redis.call("SREM", unfinished, game_id)
for _, index in ipairs({ finished, public_games, deadlines }) do
  redis.call("ZREM", index, game_id)
end
redis.call("DEL", log, seed, followers)
