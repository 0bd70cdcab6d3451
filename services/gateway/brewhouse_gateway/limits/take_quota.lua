#!lua flags=allow-oom
-- Hands out part of what is left of a rate limit. Returns how much, and the window's time to run.
local limit, window_ms, wanted = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])
local granted = math.min(wanted, limit - tonumber(redis.call('GET', KEYS[1]) or 0))
if granted > 0 then
  redis.call('INCRBY', KEYS[1], granted)
  redis.call('PEXPIRE', KEYS[1], window_ms, 'NX')
end
return {math.max(granted, 0), redis.call('PTTL', KEYS[1])}
