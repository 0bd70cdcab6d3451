#!lua flags=allow-oom
-- Every change to the deployment's identity, and to its place in the journal.
local identity, pending, claim = KEYS[1], KEYS[2], KEYS[3]
local operations = {}

local function field(name)
  return redis.call("HGET", identity, name) or ""
end

function operations.claim(engine, lease_ms)
  if (redis.call("GET", claim) or engine) ~= engine then
    return 0
  end
  redis.call("SET", claim, engine, "PX", lease_ms)
  return 1
end

function operations.name(id)
  return redis.call("HSETNX", identity, "id", id)
end

function operations.set(...)
  return redis.call("HSET", identity, ...)
end

-- Goes on from the journal `follows` to a new one, unless another engine has.
function operations.begin(follows, id, journal, url, archive)
  if field("journal") == follows then
    redis.call("HDEL", identity, "batch", "rewound")
    redis.call("HSET", identity, "id", id, "journal", journal, "pages", 0, "url", url,
      "archive", archive)
    redis.call("DEL", claim)
  end
  return 1
end

-- Stops keeping a journal, but remembers how far it got, for a restore that finds it again.
function operations.leave()
  if field("journal") ~= "" then
    redis.call("HSET", identity, "left", field("journal"))
  end
  return redis.call("HDEL", identity, "journal", "batch", "rewound")
end

-- Fixes which facts the next page has, so that every engine that writes it writes the same.
function operations.next_page(most)
  local count = tonumber(field("batch")) or math.min(redis.call("LLEN", pending), tonumber(most))
  local facts = {}
  if count > 0 then
    redis.call("HSET", identity, "batch", count)
    facts = redis.call("LRANGE", pending, 0, count - 1)
  end
  return { field("journal"), (tonumber(field("pages")) or 0) + 1, facts }
end

-- Returns whether there is more to do: facts are waiting, or the journal is not where it was.
function operations.written(journal, page, channel)
  if field("journal") == journal and field("pages") + 1 == tonumber(page) then
    redis.call("LTRIM", pending, field("batch"), -1)
    redis.call("HDEL", identity, "batch")
    redis.call("HSET", identity, "pages", page)
    redis.call("PUBLISH", channel, "")
    return redis.call("EXISTS", pending)
  end
  return 1
end

return operations[ARGV[1]](unpack(ARGV, 2))
