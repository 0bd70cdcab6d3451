#!lua flags=allow-oom
-- Removes a report and takes it off its lists.
redis.call('HDEL', KEYS[1], ARGV[1])
for list = 2, #KEYS do
  redis.call('ZREM', KEYS[list], ARGV[1])
end
