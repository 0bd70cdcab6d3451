apiVersion: apps/v1
kind: Deployment
metadata:
  name: engine
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: engine}
  template:
    metadata:
      labels: {app.kubernetes.io/name: engine}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: engine}
      containers:
        - name: brewhouse
          image: brewhouse
          args: [engine]
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
          resources:
            requests: {cpu: 300m, memory: 384Mi}
            limits: {cpu: "2", memory: 1Gi}
          env:
            - name: BREWHOUSE_SIGNING_KEY
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_SIGNING_KEY}
            # For an archive or a journal on S3.
            - name: AWS_ACCESS_KEY_ID
              valueFrom:
                secretKeyRef: {name: brewhouse-archive, key: AWS_ACCESS_KEY_ID, optional: true}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom:
                secretKeyRef: {name: brewhouse-archive, key: AWS_SECRET_ACCESS_KEY, optional: true}
---
# Headless: callers look the name up every few seconds, and connect to each pod.
apiVersion: v1
kind: Service
metadata:
  name: engine
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: engine}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
---
# A DNS cache can hide new pods from that name. Through this, callers find them anyway.
apiVersion: v1
kind: Service
metadata:
  name: engine-balancer
spec:
  selector: {app.kubernetes.io/name: engine}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
