# Strimzi takes no containers in its templates. So the agent is mounted straight from the image, and
# the DaemonSet serves it. Paste this under `spec.kafka` of a Kafka, or under `spec` of a
# KafkaNodePool, and give the image your registry. It needs Strimzi 0.47 and Kubernetes' image
# volumes. See docs/operators/kubernetes.md.
template:
  pod:
    volumes:
      - name: vmpulse
        image: {reference: vmpulse}
  kafkaContainer:
    env:
      - name: KAFKA_OPTS
        value: -agentpath:/mnt/vmpulse/usr/lib/libvmpulse_jvm.so
    volumeMounts:
      - {name: vmpulse, mountPath: /mnt/vmpulse}
