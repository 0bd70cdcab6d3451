#!lua
-- Takes each match's tickets out of their pool, if all are still there and none of their players
-- has blocked another. Returns the games of the matches that it claimed.
-- KEYS: the pool, the tickets' deadlines, the claims, the unstarted matches.
-- ARGV: the time, the prefixes of match keys and of block keys; then for each match its game id,
-- its StoredMatch, its number of tickets, their ids, and their players.
local pool, deadlines, claims, unstarted = unpack(KEYS)
local now, match_prefix, blocks_prefix = unpack(ARGV, 1, 3)

local function can_meet(tickets, players)
  for seat, ticket in ipairs(tickets) do
    if redis.call('HEXISTS', pool, ticket) == 0 then
      return false
    end
    local blocks = blocks_prefix .. players[seat]
    for _, blocked in ipairs(redis.call('SMISMEMBER', blocks, unpack(players))) do
      if blocked == 1 then
        return false
      end
    end
  end
  return true
end

local claimed = {}
local at = 4
while at <= #ARGV do
  local game, match, count = ARGV[at], ARGV[at + 1], tonumber(ARGV[at + 2])
  local tickets = { unpack(ARGV, at + 3, at + 2 + count) }
  local players = { unpack(ARGV, at + 3 + count, at + 2 + 2 * count) }
  at = at + 3 + 2 * count

  if can_meet(tickets, players) then
    redis.call('HDEL', pool, unpack(tickets))
    redis.call('ZREM', deadlines, unpack(tickets))
    for _, ticket in ipairs(tickets) do
      redis.call('HSET', claims, ticket, game)
    end
    redis.call('SET', match_prefix .. game, match)
    redis.call('ZADD', unstarted, now, game)
    claimed[#claimed + 1] = game
  end
end
return claimed
