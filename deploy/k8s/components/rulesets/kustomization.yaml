# Gives the engines, and the backup job if there is one, the files of the ConfigMap
# `brewhouse-rulesets` in one folder, so that one file can extend another: see docs/rulesets.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: engine}
    patch: |
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: rulesets, configMap: {name: brewhouse-rulesets}}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: rulesets, mountPath: /rulesets, readOnly: true}
  - target: {kind: CronJob, name: backup}
    patch: |
      - op: add
        path: /spec/jobTemplate/spec/template/spec/volumes/-
        value: {name: rulesets, configMap: {name: brewhouse-rulesets}}
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/volumeMounts/-
        value: {name: rulesets, mountPath: /rulesets, readOnly: true}
