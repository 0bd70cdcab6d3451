apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  clusterIP: None
  # Pods must find each other in order to become ready.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: redis}
  ports:
    - {name: redis, port: 6379}
---
# An address that outlives the pod, so that no DNS cache can hold a wrong one.
apiVersion: v1
kind: Service
metadata:
  name: redis-0
spec:
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: redis-0}
  ports:
    - {name: redis, port: 6379}
    - {name: sentinel, port: 26379}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis
spec:
  serviceName: redis
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: redis}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: redis
        app.kubernetes.io/part-of: brewhouse
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: redis
          image: redis:8.8
          command: [sh, /scripts/start-redis.sh]
          workingDir: /data
          env:
            - {name: LISTEN_HOST, value: 0.0.0.0}
            # Half of the memory limit: rewriting the log forks, which can double the use.
            - {name: MAX_MEMORY, value: 512mb}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_REDIS_PASSWORD}
          ports:
            - {name: redis, containerPort: 6379}
          startupProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 10
            failureThreshold: 6
          readinessProbe:
            exec:
              command: [sh, /scripts/ready.sh]
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scripts, mountPath: /scripts}
      volumes:
        - name: scripts
          configMap: {name: redis-scripts}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
