#!lua flags=allow-oom
-- Every change to one app's webhook and its deliveries. Each is safe to repeat, and goes on in a
-- full Redis, so that a backlog can still drain.
--
-- A delivery is a hash. It is listed, by the time that it was made, in the sorted set of its
-- state. A pending one is also in `due`, by the time of its next attempt.
local webhook, due = KEYS[1], KEYS[2]
local lists = { pending = KEYS[3], delivered = KEYS[4], failed = KEYS[5] }
local operation, prefix, now = ARGV[1], ARGV[2], tonumber(ARGV[3])

local KEEP_MS = 7 * 24 * 3600 * 1000
local MOST = { pending = 100000, delivered = 10000, failed = 10000 }
local SMALL_BACKLOG, HURRY_EVERY_MS = 1000, 60 * 1000

local function unlist(id)
  redis.call('ZREM', due, id)
  for _, list in pairs(lists) do
    redis.call('ZREM', list, id)
  end
end

local function remove(id)
  unlist(id)
  redis.call('DEL', prefix .. id)
end

local function move(id, state, next_time)
  local made = redis.call('HGET', prefix .. id, 'made')
  unlist(id)
  if not made then
    return 0
  end
  redis.call('HSET', prefix .. id, 'state', state)
  redis.call('ZADD', lists[state], made, id)
  if state == 'pending' then
    redis.call('ZADD', due, next_time, id)
  else
    redis.call('ZREMRANGEBYSCORE', lists[state], '-inf', now - KEEP_MS)
    redis.call('PEXPIRE', lists[state], KEEP_MS)
  end
  if redis.call('ZCARD', lists[state]) > MOST[state] then
    local oldest = redis.call('ZRANGE', lists[state], 0, 0)[1]
    if state == 'pending' then
      move(oldest, 'failed')
    else
      remove(oldest)
    end
  end
  return 1
end

local operations = {}

function operations.set(url, secret)
  redis.call('HSET', webhook, 'url', url)
  redis.call('HSETNX', webhook, 'secret', secret)
  -- Each waiting delivery becomes due at the time that it was made. Games' moves wait while a
  -- large backlog is copied, so an app can't have that done at will.
  if redis.call('ZCARD', lists.pending) > SMALL_BACKLOG then
    if now < (redis.call('HGET', webhook, 'hurried') or 0) + HURRY_EVERY_MS then
      return 1
    end
    redis.call('HSET', webhook, 'hurried', now)
  end
  redis.call('ZRANGESTORE', due, lists.pending, 0, -1)
  return 1
end

function operations.rotate(request_id, secret, old_until)
  local current = redis.call('HMGET', webhook, 'secret', 'rotation')
  if current[1] and current[2] ~= request_id then
    redis.call('HSET', webhook, 'secret', secret, 'rotation', request_id,
      'old_secret', current[1], 'old_until', old_until)
  end
  return 1
end

function operations.add(id, notice, is_push)
  local wanted = is_push == '1' or redis.call('EXISTS', webhook) == 1
  if not wanted or redis.call('EXISTS', prefix .. id) == 1 then
    return 0
  end
  redis.call('HSET', prefix .. id, 'notice', notice, 'made', now)
  redis.call('PEXPIRE', prefix .. id, KEEP_MS)
  return move(id, 'pending', now)
end

-- Takes deliveries that are due. One whose taker dies becomes due again when its lease ends.
function operations.take(count, lease_until)
  local taken = {}
  for _, id in ipairs(redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, count)) do
    local delivery = redis.call('HGETALL', prefix .. id)
    if #delivery == 0 then
      unlist(id)
    else
      redis.call('ZADD', due, lease_until, id)
      table.insert(taken, delivery)
    end
  end
  local soonest = redis.call('ZRANGE', due, 0, 0, 'WITHSCORES')[2]
  return { redis.call('HGETALL', webhook), taken, soonest or false }
end

function operations.record(id, state, next_time, attempts, status, problem)
  if redis.call('HGET', prefix .. id, 'state') ~= 'pending' then
    return 0
  end
  redis.call('HSET', prefix .. id, 'attempts', attempts, 'last_time', now,
    'status', status, 'problem', problem)
  return move(id, state, next_time)
end

function operations.retry(id)
  return redis.call('EXISTS', webhook) == 1 and move(id, 'pending', now) or 0
end

function operations.erase(...)
  for _, id in ipairs({ ... }) do
    remove(id)
  end
  return 1
end

-- Removes the webhook and some of its deliveries, and says whether any were left to remove.
function operations.delete(count)
  redis.call('DEL', webhook)
  for _, list in pairs(lists) do
    local ids = redis.call('ZRANGE', list, 0, count - 1)
    if #ids > 0 then
      return operations.erase(unpack(ids))
    end
  end
  return 0
end

return operations[operation](unpack(ARGV, 4))
