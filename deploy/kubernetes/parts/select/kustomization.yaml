# Gives the workloads that are to change the annotation vmpulse/sidecar, by which the other parts
# select them. Until ../finish, each has its pod in spec.template and its JVM as the first container.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [../../settings, ../../pod]
components: [../mark, ../no-workload-was-selected, ../find-jvm, ../set-container-in-settings]
