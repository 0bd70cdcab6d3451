#!lua
-- Finds a code's table and counts a miss in one step, so that guesses sent together count too.
-- Returns the table's id, nil for a miss, or the milliseconds to wait after too many misses.
-- KEYS: the code, the player's misses. ARGV: the most misses, and for how long they count.
local code, misses = unpack(KEYS)

if tonumber(redis.call('GET', misses) or 0) >= tonumber(ARGV[1]) then
  return redis.call('PTTL', misses)
end
local table_id = redis.call('GET', code)
if not table_id then
  redis.call('INCR', misses)
  redis.call('PEXPIRE', misses, ARGV[2], 'NX')
end
return table_id
