apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: gateway}
      containers:
        - name: brewhouse
          image: brewhouse
          args: [gateway]
          resources:
            requests: {cpu: 300m, memory: 384Mi}
            limits: {cpu: "1", memory: 1Gi}
          env:
            - name: BREWHOUSE_TOKEN_KEYS
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_TOKEN_KEYS}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            # Games in progress need no matchmaking, so its outage must not close the door.
            httpGet: {path: "/readyz?exclude=matchmaking", port: ops}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
---
# A Service of its own, since ingress controllers choose a protocol for each Service.
apiVersion: v1
kind: Service
metadata:
  name: gateway-grpc
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
