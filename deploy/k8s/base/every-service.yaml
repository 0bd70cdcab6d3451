# What the three Deployments have in common. Each names its one container `brewhouse`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      annotations:
        kubectl.kubernetes.io/default-container: brewhouse
      labels:
        app.kubernetes.io/part-of: brewhouse
        app.kubernetes.io/component: service
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause in preStop, then BREWHOUSE_DRAIN_SECONDS, with time to spare.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: brewhouse
          command: [brewhouse]
          envFrom:
            - configMapRef:
                name: brewhouse-settings
          env:
            - name: BREWHOUSE_ADVERTISED_HOST
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: BREWHOUSE_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_SERVICE_TOKEN}
            - name: BREWHOUSE_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_REDIS_PASSWORD}
            - name: BREWHOUSE_REDIS_SENTINEL_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: brewhouse-secrets
                  key: BREWHOUSE_REDIS_SENTINEL_PASSWORD
                  optional: true
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: ops, containerPort: 9100}
          # Only readiness depends on Redis, so an outage there restarts no pod.
          startupProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # Twenty seconds outlasts a Redis failover, so clients get UNAVAILABLE from a gateway,
          # and not an error page from the ingress.
          readinessProbe:
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 4
          lifecycle:
            preStop:
              # Goes on serving until the ingress and the other services have dropped this pod.
              exec:
                command: [sleep, "8"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
