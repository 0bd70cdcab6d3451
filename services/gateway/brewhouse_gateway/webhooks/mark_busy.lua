#!lua flags=allow-oom
-- Notes that these queues have deliveries to make, and forgets those that have long had none.
-- ARGV: the time, the time before which a queue is forgotten, and the queues.
local busy, now, forget_before = KEYS[1], ARGV[1], ARGV[2]

for at = 3, #ARGV do
  redis.call('ZADD', busy, 'GT', now, ARGV[at])
end
return redis.call('ZREMRANGEBYSCORE', busy, '-inf', forget_before)
