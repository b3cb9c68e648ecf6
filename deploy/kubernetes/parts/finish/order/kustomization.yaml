# Puts the containers back in their order.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/position=1}
    patch: |
      - {op: move, from: /spec/template/spec/containers/0, path: /spec/template/spec/containers/1}
  - target: {annotationSelector: vmpulse/position=2}
    patch: |
      - {op: move, from: /spec/template/spec/containers/0, path: /spec/template/spec/containers/2}
  - target: {annotationSelector: vmpulse/position=3}
    patch: |
      - {op: move, from: /spec/template/spec/containers/0, path: /spec/template/spec/containers/3}
  - target: {annotationSelector: vmpulse/position=4}
    patch: |
      - {op: move, from: /spec/template/spec/containers/0, path: /spec/template/spec/containers/4}
  - target: {annotationSelector: vmpulse/position=5}
    patch: |
      - {op: move, from: /spec/template/spec/containers/0, path: /spec/template/spec/containers/5}
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: remove, path: /metadata/annotations/vmpulse~1position}
      - {op: remove, path: /metadata/annotations/vmpulse~1c0}
      - {op: remove, path: /metadata/annotations/vmpulse~1c1}
      - {op: remove, path: /metadata/annotations/vmpulse~1c2}
      - {op: remove, path: /metadata/annotations/vmpulse~1c3}
      - {op: remove, path: /metadata/annotations/vmpulse~1c4}
      - {op: remove, path: /metadata/annotations/vmpulse~1c5}
      - {op: add, path: /metadata/annotations/vmpulse~1sidecar, value: container}
  # An ordinary sidecar would keep a Job from ever completing.
  - target: {annotationSelector: vmpulse/selected, group: batch}
    patch: |
      - {op: replace, path: /metadata/annotations/vmpulse~1sidecar, value: moving}
