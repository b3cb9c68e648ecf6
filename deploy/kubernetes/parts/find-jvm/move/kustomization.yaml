# Where exactly one entry is marked, moves that container to the front.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: copy, from: /vmpulse/0/match, path: /metadata/annotations/vmpulse~1c0}
      - {op: copy, from: /vmpulse/1/match, path: /metadata/annotations/vmpulse~1c1}
      - {op: copy, from: /vmpulse/2/match, path: /metadata/annotations/vmpulse~1c2}
      - {op: copy, from: /vmpulse/3/match, path: /metadata/annotations/vmpulse~1c3}
      - {op: copy, from: /vmpulse/4/match, path: /metadata/annotations/vmpulse~1c4}
      - {op: copy, from: /vmpulse/5/match, path: /metadata/annotations/vmpulse~1c5}
      - {op: remove, path: /vmpulse}
  - target:
      annotationSelector: "vmpulse/c0!=0,vmpulse/c1=0,vmpulse/c2=0,vmpulse/c3=0,vmpulse/c4=0,vmpulse/c5=0"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1position, value: "0"}
  - target:
      annotationSelector: "vmpulse/c0=0,vmpulse/c1!=0,vmpulse/c2=0,vmpulse/c3=0,vmpulse/c4=0,vmpulse/c5=0"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1position, value: "1"}
      - {op: move, from: /spec/template/spec/containers/1, path: /spec/template/spec/containers/0}
  - target:
      annotationSelector: "vmpulse/c0=0,vmpulse/c1=0,vmpulse/c2!=0,vmpulse/c3=0,vmpulse/c4=0,vmpulse/c5=0"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1position, value: "2"}
      - {op: move, from: /spec/template/spec/containers/2, path: /spec/template/spec/containers/0}
  - target:
      annotationSelector: "vmpulse/c0=0,vmpulse/c1=0,vmpulse/c2=0,vmpulse/c3!=0,vmpulse/c4=0,vmpulse/c5=0"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1position, value: "3"}
      - {op: move, from: /spec/template/spec/containers/3, path: /spec/template/spec/containers/0}
  - target:
      annotationSelector: "vmpulse/c0=0,vmpulse/c1=0,vmpulse/c2=0,vmpulse/c3=0,vmpulse/c4!=0,vmpulse/c5=0"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1position, value: "4"}
      - {op: move, from: /spec/template/spec/containers/4, path: /spec/template/spec/containers/0}
  - target:
      annotationSelector: "vmpulse/c0=0,vmpulse/c1=0,vmpulse/c2=0,vmpulse/c3=0,vmpulse/c4=0,vmpulse/c5!=0"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1position, value: "5"}
      - {op: move, from: /spec/template/spec/containers/5, path: /spec/template/spec/containers/0}
