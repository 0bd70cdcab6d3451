apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: engine
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: engine}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchmaking
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: matchmaking}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
