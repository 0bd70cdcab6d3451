# Gives each service the hosts file that pin-names.sh writes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  template:
    spec:
      initContainers:
        - name: pin-names
          image: brewhouse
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
        - name: brewhouse
          volumeMounts:
            - {name: hosts, mountPath: /etc/hosts, subPath: hosts, readOnly: true}
