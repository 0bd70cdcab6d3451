#!lua flags=allow-oom
-- Moves a game's due time, unless an entry has been appended since, and has set its own.
local log, deadlines = KEYS[1], KEYS[2]
local game_id, version, due = ARGV[1], tonumber(ARGV[2]), ARGV[3]

if due == "0" then
  redis.call("ZREM", deadlines, game_id)
elseif redis.call("XLEN", log) == version then
  redis.call("ZADD", deadlines, due, game_id)
end
