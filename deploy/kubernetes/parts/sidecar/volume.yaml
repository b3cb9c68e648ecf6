apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      volumes:
        - name: vmpulse-config
          configMap: {name: vmpulse-config, optional: true}
