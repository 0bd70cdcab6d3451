#!lua flags=allow-oom
-- Adds a notice to a player's inbox, unless it has been there before. It goes on in a full Redis,
-- as games do, and lets the larger news that it came from be trimmed.
local inbox, seen = KEYS[1], KEYS[2]
local id, notice, app, now, forget_before, most_seen, most, keep_ms, channel = unpack(ARGV)

if redis.call('ZADD', seen, 'NX', now, id) == 0 then
  return 0
end
redis.call('ZREMRANGEBYSCORE', seen, '-inf', forget_before)
redis.call('ZREMRANGEBYRANK', seen, 0, -most_seen - 1)
redis.call('XADD', inbox, 'MAXLEN', most, '*', 'notice', notice, 'app', app)
redis.call('PEXPIRE', inbox, keep_ms)
redis.call('PEXPIRE', seen, keep_ms)
redis.call('PUBLISH', channel, '')
return 1
