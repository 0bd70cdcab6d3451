#!lua
-- Runs a transaction's writes if each of its reads still gives the same answer, and returns 1.
-- ARGV: the number of reads; each read as its answer and then its command; each write's command.
-- A command is its number of words followed by them. An answer is "" for nil, or "=" and a value.
local at = 2

local function run_next()
  local first, last = at + 1, at + tonumber(ARGV[at])
  at = last + 1
  if ARGV[first] == 'XADD' and ARGV[first + 2] == 'next' then
    ARGV[first + 2] = redis.call('XLEN', ARGV[first + 1]) + 1
  end
  return redis.call(unpack(ARGV, first, last))
end

for _ = 1, tonumber(ARGV[1]) do
  local expected = ARGV[at]
  at = at + 1
  local answer = run_next()
  if (answer and '=' .. answer or '') ~= expected then
    return 0
  end
end

while at <= #ARGV do
  run_next()
end
return 1
