#!lua flags=allow-oom
-- Deletes the messages that every group has finished.
-- Returns the age of one group's oldest unfinished message (0 only if it has none), and the number
-- set aside.
local stream, set_aside = KEYS[1], KEYS[2]
local own_group = ARGV[1]
local groups = { unpack(ARGV, 2) }

local function before(one, other)
  local one_ms, one_sequence = one:match("(%d+)-(%d+)")
  local other_ms, other_sequence = other:match("(%d+)-(%d+)")
  if one_ms ~= other_ms then
    return tonumber(one_ms) < tonumber(other_ms)
  end
  return tonumber(one_sequence) < tonumber(other_sequence)
end

local own_oldest = false
if redis.call("XLEN", stream) > 0 then
  local delivered = {}
  for _, reply in ipairs(redis.call("XINFO", "GROUPS", stream)) do
    local info = {}
    for i = 1, #reply, 2 do
      info[reply[i]] = reply[i + 1]
    end
    delivered[info["name"]] = info["last-delivered-id"]
  end

  local keep_from = false
  for _, group in ipairs(groups) do
    -- A group that does not exist yet has finished nothing.
    local oldest = delivered[group] and redis.call("XPENDING", stream, group)[2]
    if not oldest then
      local unread = redis.call("XRANGE", stream, "(" .. (delivered[group] or "0-0"), "+", "COUNT", 1)
      oldest = unread[1] and unread[1][1] or false
    end
    if group == own_group then
      own_oldest = oldest
    end
    if oldest and (not keep_from or before(oldest, keep_from)) then
      keep_from = oldest
    end
  end

  if keep_from then
    redis.call("XTRIM", stream, "MINID", keep_from)
  else
    redis.call("XTRIM", stream, "MAXLEN", 0)
  end
end
-- Redis's clock dated the message, so a skewed service can't tell its age.
local time = redis.call("TIME")
local now_ms = time[1] * 1000 + time[2] / 1000
local age_ms = own_oldest and math.max(1, now_ms - own_oldest:match("%d+")) or 0
return { age_ms, redis.call("XLEN", set_aside) }
