# Fails the build unless ../mark has selected a workload. This is the only transformer that fails
# when it finds nothing. It changes nothing, because no workload has the field.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

transformers:
  - |
    apiVersion: builtin
    kind: ReplicaCountTransformer
    metadata: {name: vmpulse}
    replica: {name: workload-for-vmpulse}
    fieldSpecs: [{path: vmpulse/none}]
