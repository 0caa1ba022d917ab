# The service with its model, gazetteer and index built in. From the project's root:
#   docker build -f docker/Dockerfile -t zouave .
#   docker build -f docker/Dockerfile --build-arg ZOUAVE_TOOLCHAIN=cuda -t zouave:cuda .
FROM debian:13-slim AS build
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
ARG ZOUAVE_TOOLCHAIN=cpu
# A file of the build context, in place of Wikidata.
ARG ZOUAVE_GAZETTEER_FILE=""
# Without Wikidata or a file the build fails, unless 1 here asks for towns without Wikidata ids.
ARG ZOUAVE_OFFLINE=0
RUN --mount=type=cache,target=/root/.cache/zouave,sharing=locked \
    if [ "$ZOUAVE_OFFLINE" = 1 ]; then set -- --offline; fi \
 && scripts/package --prefix /opt/zouave --gazetteer "$ZOUAVE_GAZETTEER_FILE" "$@"

FROM debian:13-slim
COPY --from=build /opt/zouave /opt/zouave
# NVIDIA's container toolkit reads the last variable, and lends the driver.
ENV PATH=/opt/zouave/bin:$PATH \
    ZOUAVE_LISTEN=0.0.0.0:50051 \
    ZOUAVE_CACHE=/tmp/zouave \
    ZOUAVE_LOG_FORMAT=json \
    NVIDIA_DRIVER_CAPABILITIES=compute
USER 65532:65532
EXPOSE 50051 50052
HEALTHCHECK --interval=15s --timeout=10s --start-period=5m CMD ["zouave", "health"]
ENTRYPOINT ["zouave"]
CMD ["serve"]
