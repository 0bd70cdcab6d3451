#!lua flags=allow-oom
-- Marks an engine as running, and returns every engine that has been so marked lately.
local running = KEYS[1]
local engine, now, lease = ARGV[1], ARGV[2], ARGV[3]

redis.call("ZADD", running, now, engine)
redis.call("ZREMRANGEBYSCORE", running, "-inf", now - lease)
return redis.call("ZRANGE", running, 0, -1)
