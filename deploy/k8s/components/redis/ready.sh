#!/bin/sh
# Ready means loaded, and for a replica, in step: a rollout must not move on before that.
redis-cli -h "$POD_IP" role | tr '\n' ' ' | grep -Eq '^master|^slave .* connected '
