apiVersion: v1
kind: Namespace
metadata:
  name: vmpulse
  labels: {pod-security.kubernetes.io/enforce: privileged}
