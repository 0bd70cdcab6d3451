#!/usr/bin/env bash
# Plays a whole game against a bot, with only curl and jq. Usage: ./play.sh [SERVER]
set -euo pipefail
server=${1:-http://127.0.0.1:8080}
token=

# call Service/Method JSON. Repeating a call is safe, so curl may retry.
call() {
    curl --silent --show-error --fail-with-body --retry 5 --compressed \
        --header 'content-type: application/json' \
        ${token:+--header "authorization: Bearer $token"} \
        --data "$2" "$server/brewhouse.v1.$1"
}

token=$(call PlayerService/CreateGuest '{"displayName": "curl"}' | jq -r .accessToken)
game_id=$(call TableService/CreateBotGame \
    '{"requestId": "my game", "opponents": ["BOT_LEVEL_RANDOM"]}' | jq -r .gameId)
this_game="\"gameId\": \"$game_id\""

# See the server's commitment to its seed, and only then add randomness of our own.
commitment=$(call GameService/GetGame "{$this_game}" | jq -r .game.seedCommitment)
entropy=$(head -c 32 /dev/urandom | base64)
reply=$(call GameService/JoinGame \
    "{$this_game, \"entropy\": \"$entropy\", \"seedCommitment\": \"$commitment\"}")

while true; do
    state=$(jq -r '.game | "\(.version) \(.hash) \(.legalActions | length) \(has("result"))"' <<<"$reply")
    read -r version hash choices over <<<"$state"
    if [ "$over" = true ]; then
        break
    elif [ "$choices" -eq 0 ]; then
        sleep 0.05
        reply=$(call GameService/GetGame "{$this_game}")
    else
        reply=$(call GameService/SubmitAction "{$this_game, \"expectedVersion\": $version,
            \"expectedHash\": \"$hash\", \"requestId\": \"after $version\",
            \"actionIndex\": $((RANDOM % choices))}")
    fi
done

echo "Game $game_id is over."
jq -r '.game.result.standings[]
    | "\(.rank). \(if .playerId then "me" else "the other" end): \(.score) VP"' <<<"$reply"
