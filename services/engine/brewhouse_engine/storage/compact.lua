#!lua flags=allow-oom
-- Replaces a finished log with its first entry, its compacted middle and its last entry, unless it
-- has gone or changed since it was read. It runs in a full Redis too, to which it gives room.
local log, draft = KEYS[1], KEYS[2]
local last_hash, middle_id, middle, middle_hash = unpack(ARGV)

local first = redis.call("XRANGE", log, "-", "+", "COUNT", 1)[1]
local last = redis.call("XREVRANGE", log, "+", "-", "COUNT", 1)[1]
if not last or last[2][4] ~= last_hash then
  return 0
end

-- An error does not undo a script's writes, so the log changes in one command.
redis.call("DEL", draft)
redis.call("XADD", draft, first[1], unpack(first[2]))
redis.call("XADD", draft, middle_id, "z", middle, "h", middle_hash)
redis.call("XADD", draft, last[1], unpack(last[2]))
-- Unlike RENAME, this drops the 4 KB that a stream sets aside for entries to come.
redis.call("COPY", draft, log, "REPLACE")
redis.call("DEL", draft)
return 1
