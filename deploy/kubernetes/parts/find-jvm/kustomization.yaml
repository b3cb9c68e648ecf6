# Finds the container that the settings name. A patch can address a container only by its position,
# so that is worked out on a copy of the list, and kept in the annotation vmpulse/position.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [copy, match, move]
