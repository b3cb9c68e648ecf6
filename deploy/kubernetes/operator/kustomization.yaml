# Scraping and alerts, for the Prometheus Operator. See docs/operators/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [pod-monitor.yaml, rules.yaml]
