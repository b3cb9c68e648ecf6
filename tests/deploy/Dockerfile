# The images that the deployment tests run beside vmpulse's own.
ARG BASE

FROM $BASE AS servers
RUN apt-get update && \
    apt-get download prometheus prometheus-alertmanager && \
    for package in ./*.deb; do dpkg-deb --extract "$package" /servers; done

# These two start in the same way as the official images, so only the names in compose.yaml change.
FROM $BASE AS prometheus
COPY --from=servers /servers/usr/bin/prometheus /usr/bin/
RUN install --directory --owner nobody /prometheus
USER nobody
ENTRYPOINT ["prometheus"]
CMD ["--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/prometheus"]

FROM $BASE AS alertmanager
COPY --from=servers /servers/usr/bin/prometheus-alertmanager /usr/bin/alertmanager
COPY --from=servers /servers/usr/share/prometheus /usr/share/prometheus
RUN install --directory --owner nobody /alertmanager
USER nobody
ENTRYPOINT ["alertmanager"]

# A host with systemd, rpm, a JVM and the demo.
FROM localhost/vmpulse-demo AS systemd
USER root
RUN apt-get update && apt-get install --yes --no-install-recommends curl rpm systemd
CMD ["/lib/systemd/systemd"]
