# Two or more replicas of each service, of which a drain takes one at a time.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - autoscalers.yaml
  - disruption-budgets.yaml
patches:
  - target:
      kind: HorizontalPodAutoscaler
    patch: |-
      - op: add
        path: /spec/metrics
        value:
          - type: Resource
            resource:
              name: cpu
              target: {type: AverageValue, averageValue: 400m}
      # Each pod that goes makes its clients reconnect, so they go slowly.
      - op: add
        path: /spec/behavior
        value:
          scaleDown:
            stabilizationWindowSeconds: 600
            policies: [{type: Pods, value: 1, periodSeconds: 120}]
