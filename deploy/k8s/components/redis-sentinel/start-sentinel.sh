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
    grep -Es "$learned" sentinel.conf || echo "sentinel monitor brewhouse redis-0.$DOMAIN 6379 2"
    # SENTINEL FAILOVER is refused: it promotes one replica while the primary goes on getting
    # acknowledgements from the other, and those writes are lost. Delete the primary's pod instead.
    cat <<END
sentinel down-after-milliseconds brewhouse 5000
sentinel failover-timeout brewhouse 15000
sentinel auth-pass brewhouse "$REDIS_PASSWORD"
sentinel sentinel-pass "$SENTINEL_PASSWORD"
user default on ">$SENTINEL_PASSWORD" ~* &* +@all -sentinel|failover
END
} > sentinel.conf.new
mv sentinel.conf.new sentinel.conf
exec redis-server sentinel.conf --sentinel
