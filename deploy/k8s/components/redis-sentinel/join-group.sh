#!/bin/sh
# Starts this pod's Redis in the role that most Sentinels give it.
set -eu
trap 'exit 0' TERM

me=$POD_NAME.$DOMAIN
pods="redis-0.$DOMAIN redis-1.$DOMAIN redis-2.$DOMAIN"

# One Sentinel is not enough: the one beside us may remember a time before a failover.
agreed_primary() {
    for pod in $pods; do
        REDISCLI_AUTH=$SENTINEL_PASSWORD timeout 2 redis-cli -h "$pod" -p 26379 \
            sentinel get-master-addr-by-name brewhouse 2>/dev/null | grep '^redis-' || true
    done | sort | uniq -d
}

others_have_data() {
    for pod in $pods; do
        timeout 2 redis-cli -h "$pod" dbsize 2>/dev/null || true
    done | grep -Eq '^([1-9]|LOADING)'
}

while :; do
    primary=$(agreed_primary)
    if [ -z "$primary" ]; then
        echo "Waiting for two Sentinels to agree on the primary."
    elif [ "$primary" != "$me" ]; then
        set -- --replicaof "$primary" 6379
        break
    elif [ ! -d appendonlydir ] && others_have_data; then
        # The replicas would copy an empty primary, and every game would be gone.
        echo "This volume is empty; waiting for the Sentinels to promote a replica."
    else
        break
    fi
    sleep 1
done
exec sh "$(dirname "$0")/start-redis.sh" --replica-announce-ip "$me" \
    --repl-diskless-sync-delay 0 --repl-backlog-size 64mb "$@"
