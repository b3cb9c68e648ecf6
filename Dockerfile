# The exporter and the agent. They are built in BASE, which is Debian 12 or 13, or derived from one.
ARG BASE=debian:12-slim

FROM $BASE AS build
# Where the scripts look for downloads. Set it to reuse those of the host, mounted there.
ARG XDG_CACHE_HOME
WORKDIR /source
COPY scripts/lib scripts/lib
COPY scripts/fetch-asm scripts/fetch-civetweb scripts/fetch-yaml-cpp scripts/
COPY instrumentation/jvm/java/asm instrumentation/jvm/java/asm
RUN bash -c 'source scripts/lib/packages.sh && need_package_tools'
COPY . .
ARG VMPULSE_WERROR=OFF
RUN --mount=type=cache,id=vmpulse-ccache,target=/root/.cache/vmpulse/ccache \
    --mount=type=cache,id=vmpulse-zig,target=/root/.cache/vmpulse/zig-output \
    scripts/package && scripts/image-root /image && mkdir /empty

FROM scratch
COPY --from=build /image /
# A new volume at /vmpulse takes this folder's owner, so install-agent can write to it.
COPY --from=build --chown=65532:65532 /empty /vmpulse

# Kubernetes can only tell that a user is not root if it is given as a number.
USER 65532:65532
ENV PATH=/usr/bin VMPULSE_LISTEN_ADDRESS=:10137
EXPOSE 10137
HEALTHCHECK --interval=30s --timeout=10s CMD ["vmpulse", "check-health"]
ENTRYPOINT ["vmpulse"]
