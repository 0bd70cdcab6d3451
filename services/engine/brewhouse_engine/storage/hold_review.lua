#!lua
-- Takes or renews an engine's lease on making a review. Returns nothing if the engine has it, and
-- otherwise how far the review has got.
local review, lease = KEYS[1], KEYS[2]
local engine, progress, seconds = ARGV[1], ARGV[2], ARGV[3]

if redis.call("EXISTS", review) == 1 then
  return "1"
end
local holder, so_far = unpack(redis.call("HMGET", lease, "engine", "progress"))
if holder and (holder ~= engine or tonumber(so_far) < 0) then
  return so_far
end
redis.call("HSET", lease, "engine", engine, "progress", progress)
redis.call("EXPIRE", lease, seconds)
return false
