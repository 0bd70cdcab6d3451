#!/bin/sh
# Writes a hosts file in which each Redis pod's name has the address of that pod's own Service.
# Sentinels, replicas and services know the pods by these names. DNS would give a pod's own address,
# which changes at each restart, and which a cache goes on giving afterwards.
set -eu
trap 'exit 1' TERM

domain=$NAMESPACE.svc.cluster.local
cat /etc/hosts > "$1"
for pod in redis-0 redis-1 redis-2; do
    # A Redis pod has its own name already.
    if grep -qF "$pod.redis.$domain" /etc/hosts; then continue; fi
    until found=$(getent hosts "$pod.$domain."); do
        echo "Waiting for the Service $pod."
        sleep 1
    done
    echo "${found%% *} $pod.redis.$domain $pod.redis" >> "$1"
done
