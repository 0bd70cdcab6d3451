#!/bin/sh
# Starts this pod's Redis in the role that most Sentinels give it. Its volume may be empty or stale,
# so it has no port until it has a safe role, and can't be promoted until it has copied a primary.
set -eu

me=$POD_NAME.$DOMAIN
pods="redis-0.$DOMAIN redis-1.$DOMAIN redis-2.$DOMAIN"

here() { redis-cli -s redis.sock "$@" 2>/dev/null; }

# The next look, unless Redis, which takes over this shell's process, has ended.
pause() { sleep 1; kill -0 $$ 2>/dev/null || exit 0; }

# One Sentinel is not enough: the one beside us may remember a time before a failover.
agreed_primary() {
    for pod in $pods; do
        REDISCLI_AUTH=$SENTINEL_PASSWORD timeout 2 redis-cli -h "$pod" -p 26379 \
            sentinel get-master-addr-by-name brewhouse 2>/dev/null | grep '^redis-' || true
    done | sort | uniq -d
}

# How far a node's data goes: 0 if it has none, and nothing if it doesn't answer.
position() {
    timeout 2 redis-cli "$@" eval_ro \
        'return redis.call("HGET", KEYS[1], "position") or math.min(redis.call("DBSIZE"), 1)' \
        1 fence:replicas 2>/dev/null | grep -E '^[0-9]+$' || true
}

# The replicas will copy a primary whatever it holds, so it must hold all that they do.
has_everything() {
    mine=$(position -s redis.sock) answers=0 witnesses=0
    for pod in $pods; do
        theirs=$(position -h "$pod")
        [ -n "$theirs" ] || continue
        [ "$theirs" -le "$mine" ] || return 1
        answers=$((answers + 1))
        [ "$theirs" -eq 0 ] || witnesses=$((witnesses + 1))
    done
    [ "$witnesses" -gt 0 ] || [ "$answers" -eq 2 ]
}

join() {
    until [ -n "$(position -s redis.sock)" ]; do pause; done
    while :; do
        primary=$(agreed_primary)
        if [ -z "$primary" ]; then
            echo "Waiting for two Sentinels to agree on the primary."
        elif [ "$primary" != "$me" ]; then
            here replicaof "$primary" 6379
            break
        elif has_everything; then
            here replicaof no one
            break
        else
            echo "Waiting for a failover, or for a replica to show that this volume is up to date."
        fi
        pause
    done
    here config set port 6379
    until here role | grep -qx connected; do pause; done
    here config set replica-priority 100
}

rm -f could-take-over
join &
exec sh "$(dirname "$0")/start-redis.sh" --port 0 --unixsocket redis.sock --replica-priority 0 \
    --replica-announce-ip "$me" --replica-announce-port 6379 \
    --repl-diskless-sync-delay 0 --repl-backlog-size 64mb
