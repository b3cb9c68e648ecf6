# What the deployment tests run beside vmpulse's own images.
ARG BASE

FROM $BASE AS servers
RUN apt-get update && \
    apt-get download prometheus prometheus-alertmanager && \
    for package in ./*.deb; do dpkg-deb --extract "$package" /servers; done

# These two start as their makers' images do, so that compose.yaml needs no change but the image.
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

# A host. The libraries that the .deb needs are only downloaded, since the tests have no network.
FROM $BASE AS systemd
RUN apt-get update && \
    apt-get install --yes --no-install-recommends curl openjdk-17-jre-headless systemd && \
    apt-get install --yes --no-install-recommends --download-only \
      libdeflate0 libfmt9 libprometheus-cpp-core1.0 libre2-9 libspdlog1.10 libyaml-cpp0.7
COPY --from=localhost/vmpulse-demo /demo /demo
CMD ["/lib/systemd/systemd"]
