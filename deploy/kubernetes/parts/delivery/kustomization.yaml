# Adds everything that the agent needs from ../../pod/pod.yaml, except the flag that loads it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [add, remove-null-keys]
