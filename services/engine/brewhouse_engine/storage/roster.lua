#!lua flags=allow-oom
-- Marks an engine as running, and returns every engine that has been so marked lately.
local roster = KEYS[1]
local engine, now, lease = ARGV[1], ARGV[2], ARGV[3]

redis.call("ZADD", roster, now, engine)
redis.call("ZREMRANGEBYSCORE", roster, "-inf", now - lease)
return redis.call("ZRANGE", roster, 0, -1)
