# As for redis-0, an address for each pod that outlives it.
apiVersion: v1
kind: Service
metadata:
  name: redis-1
spec:
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: redis-1}
  ports:
    - {name: redis, port: 6379}
    - {name: sentinel, port: 26379}
---
apiVersion: v1
kind: Service
metadata:
  name: redis-2
spec:
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: redis-2}
  ports:
    - {name: redis, port: 6379}
    - {name: sentinel, port: 26379}
