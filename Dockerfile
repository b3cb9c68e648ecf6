# The exporter and the agent. BASE is Debian 12, or an image derived from it.
ARG BASE=debian:12-slim

FROM $BASE AS build
# Where the scripts look for downloads. Set it to reuse those of the host, mounted there.
ARG XDG_CACHE_HOME
WORKDIR /source
COPY scripts/lib scripts/lib
COPY scripts/fetch-asm scripts/fetch-civetweb scripts/fetch-yaml-cpp scripts/
COPY instrumentation/jvm/java/asm instrumentation/jvm/java/asm
RUN bash -c 'source scripts/lib/packages.sh && need_release_tools'
COPY . .
ARG VMPULSE_WERROR=OFF
RUN --mount=type=cache,id=vmpulse-ccache,target=/root/.cache/vmpulse/ccache \
    --mount=type=cache,id=vmpulse-zig,target=/root/.cache/vmpulse/zig-output \
    scripts/package

FROM $BASE
COPY --from=build /source/build-release/packages/*.deb /tmp/
# The package is installed, not copied, so that scanners know which libraries are here. A new volume
# at /vmpulse takes this folder's owner, so install-agent can write to it. No VM is built in this
# image, so the library for embedding is left out. So are the manuals, as in Debian's slim images.
RUN apt-get update && \
    apt-get install --yes --no-install-recommends /tmp/vmpulse_*.deb \
      --option 'Dpkg::Options::=--path-exclude=/usr/lib/*vmpulse?embed*' \
      --option 'Dpkg::Options::=--path-exclude=/usr/share/doc/*' \
      --option 'Dpkg::Options::=--path-include=/usr/share/doc/*/copyright' && \
    rm -rf /tmp/*.deb /var/lib/apt/lists/* /var/cache/apt/* /var/lib/dpkg/*-old && \
    install --directory --owner 65532 --group 65532 /vmpulse

# Kubernetes can only tell that a user is not root if it is given as a number.
USER 65532:65532
ENV VMPULSE_LISTEN_ADDRESS=:10137
EXPOSE 10137
HEALTHCHECK --interval=30s --timeout=10s CMD ["vmpulse", "check-health"]
ENTRYPOINT ["vmpulse"]
