apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "17 */6 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # Or one that hangs would keep every later one from starting.
      activeDeadlineSeconds: 3600
      template:
        metadata:
          labels:
            app.kubernetes.io/name: backup
            app.kubernetes.io/part-of: brewhouse
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: brewhouse
              image: brewhouse
              command: [brewhouse]
              # A week's worth.
              args: [backup, $(DESTINATION), --keep, "28"]
              envFrom:
                - configMapRef: {name: brewhouse-settings}
                - secretRef: {name: brewhouse-secrets}
                - secretRef: {name: brewhouse-backup}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {cpu: "1", memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
          volumes:
            # Used only for a Redis Cluster, whose snapshots wait here for their turn.
            - name: tmp
              emptyDir: {sizeLimit: 8Gi}
