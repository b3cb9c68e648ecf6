# Loads the agent through JAVA_TOOL_OPTIONS, and adds the sidecar. See docs/operators/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../parts/select
  - ../parts/with-envFrom-use-agent-java-options
  - ../parts/sidecar
  - ../parts/delivery
  - ../parts/tool-options
  - ../parts/finish
