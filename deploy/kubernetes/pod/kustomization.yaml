# Makes pod.yaml available to the components, and keeps it out of the result.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [pod.yaml]
commonAnnotations: {config.kubernetes.io/local-config: "true"}
