# One Redis on one volume. Play stops while its pod is down, and its disk is the only copy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - redis.yaml
configMapGenerator:
  - name: brewhouse-settings
    behavior: merge
    literals:
      - BREWHOUSE_REDIS_ADDRESSES=redis-0:6379
  - name: redis-scripts
    files:
      - redis.conf
      - ready.sh
      - start-redis.sh
