apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis
spec:
  replicas: 3
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: redis}
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: redis}
      initContainers:
        - name: pin-names
          image: redis:8.8
          command: [sh, /names/pin-names.sh, /hosts/hosts]
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          resources:
            requests: {cpu: 50m, memory: 32Mi}
            limits: {cpu: 500m, memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: names, mountPath: /names}
            - {name: hosts, mountPath: /hosts}
      volumes:
        - name: names
          configMap: {name: redis-names}
        - name: hosts
          emptyDir: {sizeLimit: 1Mi}
      containers:
        - name: redis
          command: [sh, /scripts/join-group.sh]
          env:
            - {name: MAX_MEMORY, value: 2gb}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - {name: DOMAIN, value: redis.$(NAMESPACE).svc.cluster.local}
            - name: SENTINEL_PASSWORD
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_REDIS_SENTINEL_PASSWORD}
          # This is what spaces a rollout: a Parallel StatefulSet ignores minReadySeconds.
          readinessProbe:
            exec:
              command: [sh, /scripts/could-take-over.sh]
          resources:
            requests: {cpu: 300m, memory: 4Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: hosts, mountPath: /etc/hosts, subPath: hosts, readOnly: true}
        - name: sentinel
          image: redis:8.8
          command: [sh, /scripts/start-sentinel.sh]
          workingDir: /data
          env:
            - {name: LISTEN_HOST, value: 0.0.0.0}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - {name: DOMAIN, value: redis.$(NAMESPACE).svc.cluster.local}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_REDIS_PASSWORD}
            - name: SENTINEL_PASSWORD
              valueFrom:
                secretKeyRef: {name: brewhouse-secrets, key: BREWHOUSE_REDIS_SENTINEL_PASSWORD}
          ports:
            - {name: sentinel, containerPort: 26379}
          startupProbe:
            tcpSocket: {port: sentinel}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            tcpSocket: {port: sentinel}
            periodSeconds: 10
            failureThreshold: 6
          readinessProbe:
            tcpSocket: {port: sentinel}
            periodSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {cpu: 500m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scripts, mountPath: /scripts}
            - {name: hosts, mountPath: /etc/hosts, subPath: hosts, readOnly: true}
