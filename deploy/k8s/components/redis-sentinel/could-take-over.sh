#!/bin/sh
# A restarted pod is ready once the group could lose another: every Sentinel sees this one in step,
# sees the other Sentinels, and is free to fail over.
set -eu
sh "$(dirname "$0")/ready.sh"

# Another pod's trouble must not make this one unready later.
[ ! -e could-take-over ] || exit 0

me=$POD_NAME.$DOMAIN

ask() {
    REDISCLI_AUTH=$SENTINEL_PASSWORD timeout 1 redis-cli -h "$pod.$DOMAIN" -p 26379 \
        sentinel "$1" brewhouse | tr '\n' ' '
}

for pod in redis-0 redis-1 redis-2; do
    ask ckquorum | grep -q '^OK 3 usable'
    primary=$(ask master)
    echo "$primary" | grep -q ' flags master '
    echo "$primary" | grep -qF " ip $me " ||
        ask replicas | sed 's/ name /\n/g' |
        grep -q " ip $me .* flags slave .* master-link-status ok .* slave-priority 100 "
done
touch could-take-over
