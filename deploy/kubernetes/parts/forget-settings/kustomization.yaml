# Takes the settings out of the resources. They would clash with those of another kustomization that
# lists a component too.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: vmpulse-settings}}'
