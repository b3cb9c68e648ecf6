# Builds the transformer in match.yaml, with the setting `container` in place of NAME.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../../settings, match.yaml]

replacements:
  - source: {name: vmpulse-settings, fieldPath: data.container}
    targets:
      - select: {kind: ReplacementTransformer}
        fieldPaths: [replacements.0.targets.0.fieldPaths.0]
        options: {delimiter: "|", index: 1}

# Only transformers may be left in the result.
transformers:
  - |
    apiVersion: builtin
    kind: PatchTransformer
    metadata: {name: vmpulse}
    patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: vmpulse-settings}}'
