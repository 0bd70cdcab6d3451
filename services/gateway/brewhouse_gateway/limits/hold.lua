#!lua flags=allow-oom
-- Takes a place for a stream, or renews the one that it has. Returns 0 if all are taken.
local stream, most, now_ms, place_ms = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now_ms)
if not redis.call('ZSCORE', KEYS[1], stream) and redis.call('ZCARD', KEYS[1]) >= most then
  return 0
end
redis.call('ZADD', KEYS[1], now_ms + place_ms, stream)
redis.call('PEXPIRE', KEYS[1], place_ms)
return 1
