# Like ../agent, but loads the agent through _JAVA_OPTIONS, which HotSpot also reads. Use it if
# JAVA_TOOL_OPTIONS comes from the image, envFrom or valueFrom, where kustomize cannot add to it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../parts/select
  - ../parts/sidecar
  - ../parts/delivery
  - ../parts/java-options
  - ../parts/finish
