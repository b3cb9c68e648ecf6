apiVersion: builtin
kind: ReplacementTransformer
metadata: {name: vmpulse-container}
replacements:
  - source: {name: vmpulse-settings}
    targets:
      - select: {annotationSelector: vmpulse/selected}
        fieldPaths: ["vmpulse.[name=^(|NAME|)$].match"]
