# Gives the workloads that are to change the annotation vmpulse/selected, by which the other parts
# find them. Until ../finish, each has its pod in spec.template and its JVM as the first container.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [../../settings, ../../pod]
components:
  - ../label-the-workload-itself-on-or-off
  - ../mark
  - ../no-workload-was-selected
  - ../find-jvm
  - ../set-container-in-settings
