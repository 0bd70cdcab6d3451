#!lua flags=allow-oom
-- A script, so that a service can start beside a full Redis.
return redis.call("HSET", KEYS[1], ARGV[1], ARGV[2])
