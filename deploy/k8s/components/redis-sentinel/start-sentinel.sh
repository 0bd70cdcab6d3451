#!/bin/sh
# Runs a Sentinel. What it has learned stays on the volume; its settings are written afresh.
set -eu
umask 077

me=$POD_NAME.$DOMAIN
learned='^sentinel (monitor|known-replica|known-sentinel|(config|leader|current)-epoch) '

{
    cat <<END
bind $LISTEN_HOST
sentinel resolve-hostnames yes
sentinel announce-hostnames yes
sentinel announce-ip $me
sentinel myid $(echo "$me" | sha1sum | cut -c 1-40)
END
    # It starts held, with a quorum that no election reaches and no right to vote. The services
    # release it once every replica has caught up: see docs/durability.md.
    { grep -Es "$learned" sentinel.conf || echo "sentinel monitor brewhouse redis-0.$DOMAIN 6379 2"; } |
        sed -E '/^sentinel monitor /s/[0-9]+$/1002/'
    cat <<END
sentinel down-after-milliseconds brewhouse 5000
sentinel failover-timeout brewhouse 15000
sentinel auth-pass brewhouse "$REDIS_PASSWORD"
sentinel sentinel-pass "$SENTINEL_PASSWORD"
user default on ">$SENTINEL_PASSWORD" ~* &* +@all -sentinel|failover -sentinel|is-master-down-by-addr
user brewhouse-failover on ">$SENTINEL_PASSWORD" +@all
END
} > sentinel.conf.new
mv sentinel.conf.new sentinel.conf
exec redis-server sentinel.conf --sentinel
