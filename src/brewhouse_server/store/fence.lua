#!lua flags=allow-oom
-- Ends a batch, and returns how many replicas must hold it: every one that could be promoted.
--
-- WAIT covers only what came before its own connection's last write. The write here puts that mark
-- after everything that the batch could have seen, whoever wrote it.
-- KEYS: the fence. ARGV: the mode, and the fewest replicas to wait for.
local fence, mode, fewest = KEYS[1], ARGV[1], tonumber(ARGV[2])

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

local info = redis.call("INFO", "replication")
-- A backup shows as a replica with no port.
local online = count(info, "port=[1-9]%d*,state=online")

if mode == "cluster" then
  local nodes = redis.call("CLUSTER", "NODES")
  local me = nodes:match("(%x+) %S+ myself")
  redis.call("SET", fence, "", "PX", 1000)
  return math.max(fewest, online, count(nodes, "slave%S* " .. me))
end

local state = redis.call("HMGET", fence, "replicas", "history", "held", "position")
local replicas = tonumber(state[1] or 0)
if mode == "single" and state[2] == info:match("master_replid2:(%x+)") then
  -- This node was one of them, and has been promoted.
  replicas = replicas - 1
end
replicas = math.max(replicas, online)

local needed = state[3] and fewest or math.max(fewest, replicas)
if needed > 0 then
  -- Of two copies of the data, the later has the greater position, across a failover too.
  local time = redis.call("TIME")
  local position = math.max(time[1] * 1e6 + time[2], (state[4] or 0) + 1)
  redis.call("HSET", fence, "replicas", replicas, "history", info:match("master_replid:(%x+)"),
    "position", string.format("%.0f", position))
elseif state[1] then
  redis.call("DEL", fence)
end
return needed
