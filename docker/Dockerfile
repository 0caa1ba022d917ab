# The CPU service, with its gazetteer and index built in. From the project's root:
#   docker build -f docker/Dockerfile -t zouave .
FROM debian:12-slim AS build
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/*
ENV ZOUAVE_CACHE=/opt/zouave/cache
WORKDIR /opt/zouave/source
COPY . .
# The build fails rather than ship towns without Wikidata ids, unless ZOUAVE_OFFLINE=1 asks for that.
ARG ZOUAVE_OFFLINE=0
RUN scripts/zouave kb index \
 && { [ "$ZOUAVE_OFFLINE" = 1 ] || [ -e "$ZOUAVE_CACHE/gazetteers/wikidata.jsonl" ]; } \
 && rm -rf "$ZOUAVE_CACHE/mamba" "$ZOUAVE_CACHE/ccache" "$ZOUAVE_CACHE/packages" \
 && chmod -R a+rX /opt/zouave

FROM debian:12-slim
# The program finds its libraries and its model at the paths that it was built with.
COPY --from=build /opt/zouave/cache /opt/zouave/cache
COPY --from=build /opt/zouave/source/models /opt/zouave/source/models
COPY --from=build /opt/zouave/source/build/cpu/zouave /usr/local/bin/zouave
ARG ZOUAVE_OFFLINE=0
ENV ZOUAVE_CACHE=/opt/zouave/cache ZOUAVE_OFFLINE=$ZOUAVE_OFFLINE ZOUAVE_LISTEN=0.0.0.0:50051
USER 65532:65532
EXPOSE 50051 50052
ENTRYPOINT ["zouave"]
CMD ["serve"]
