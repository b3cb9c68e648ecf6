# Marks the entries whose name is the one in the settings.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
transformers: [../by-name]
