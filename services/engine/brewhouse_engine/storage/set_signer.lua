#!lua flags=allow-oom
-- A script, so that an engine can start beside a full Redis.
return redis.call("SET", KEYS[1], ARGV[1])
