apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaking
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: matchmaking}
  template:
    metadata:
      labels: {app.kubernetes.io/name: matchmaking}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: matchmaking}
      containers:
        - name: brewhouse
          image: brewhouse
          args: [matchmaking]
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
          resources:
            requests: {cpu: 150m, memory: 256Mi}
            limits: {cpu: "1", memory: 512Mi}
---
# Headless: callers look the name up every few seconds, and connect to each pod.
apiVersion: v1
kind: Service
metadata:
  name: matchmaking
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: matchmaking}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
# A DNS cache can hide new pods from that name. Through this, callers find them anyway.
apiVersion: v1
kind: Service
metadata:
  name: matchmaking-balancer
spec:
  selector: {app.kubernetes.io/name: matchmaking}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
