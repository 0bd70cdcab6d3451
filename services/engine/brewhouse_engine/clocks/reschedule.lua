#!lua flags=allow-oom
-- Moves a game's due time and sends any reminder, unless an entry has been appended since.
local log, deadlines, outbox = KEYS[1], KEYS[2], KEYS[3]
local game_id, version, due = ARGV[1], ARGV[2], ARGV[3]
local news, outbox_channel = ARGV[4], ARGV[5]

-- A compacted log's length is not its version.
local head = redis.call("XREVRANGE", log, "+", "-", "COUNT", 1)[1]
if due == "0" then
  redis.call("ZREM", deadlines, game_id)
elseif head and head[1] == version .. "-0" then
  redis.call("ZADD", deadlines, due, game_id)
  if news ~= "" then
    redis.call("XADD", outbox, "*", "m", news)
    redis.call("PUBLISH", outbox_channel, outbox)
  end
end
