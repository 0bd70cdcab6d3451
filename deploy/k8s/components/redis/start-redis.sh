#!/bin/sh
# Runs Redis in the working directory. Arguments are passed on to it.
set -eu

# A file keeps the password out of the process list.
umask 077
cat > passwords.conf <<END
requirepass "$REDISCLI_AUTH"
masterauth "$REDISCLI_AUTH"
END
exec redis-server "$(dirname "$0")/redis.conf" --include passwords.conf \
    --bind "$LISTEN_HOST" --maxmemory "$MAX_MEMORY" "$@"
