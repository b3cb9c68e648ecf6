# Adds the sidecar, and nothing to the JVM. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../parts/sidecar, ../share-pids]
