# All that the agent needs but the flag that loads it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../sidecar]

configMapGenerator:
  - name: vmpulse-agent
    envs: [agent.env]

patches:
  - target: &workloads {group: apps, labelSelector: vmpulse!=off}
    path: init-container.yaml
  - target: *workloads
    patch: |
      - op: add
        path: /spec/template/spec/containers/-1/args/-
        value: --path.segments=/vmpulse/segments
      - op: add
        path: /spec/template/spec/containers/-1/volumeMounts/-
        value: {name: vmpulse-shared, mountPath: /vmpulse, readOnly: true}

replacements:
  - source: {name: vmpulse-texts, fieldPath: data.folder}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=vmpulse-shared].mountPath"]
        options: {create: true}
  - source: {name: vmpulse-texts, fieldPath: data.variables}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.envFrom.[prefix=VMPULSE_].configMapRef.name"]
        options: {create: true}
