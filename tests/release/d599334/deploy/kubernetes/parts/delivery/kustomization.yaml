# All that the agent needs but the flag that loads it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../room]

patches:
  - target: {group: apps, labelSelector: vmpulse!=off}
    path: pod.yaml
