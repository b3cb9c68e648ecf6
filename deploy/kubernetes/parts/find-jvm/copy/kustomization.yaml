# Copies the containers, and pads the copy so that it has at least six entries.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: copy, from: /spec/template/spec/containers, path: /vmpulse}
      - {op: add, path: /vmpulse/-, value: {}}
      - {op: add, path: /vmpulse/-, value: {}}
      - {op: add, path: /vmpulse/-, value: {}}
      - {op: add, path: /vmpulse/-, value: {}}
      - {op: add, path: /vmpulse/-, value: {}}
      - {op: add, path: /vmpulse/0/match, value: "0"}
      - {op: add, path: /vmpulse/1/match, value: "0"}
      - {op: add, path: /vmpulse/2/match, value: "0"}
      - {op: add, path: /vmpulse/3/match, value: "0"}
      - {op: add, path: /vmpulse/4/match, value: "0"}
      - {op: add, path: /vmpulse/5/match, value: "0"}
