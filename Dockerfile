FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /out/handoff ./cmd/handoff

# Alpine rather than scratch, for the health check's wget.
FROM alpine:3.22
RUN apk add --no-cache ca-certificates \
 && mkdir -m 700 /data \
 && chown 10001:10001 /data
COPY --from=build /out/handoff /usr/local/bin/handoff
# data_dir defaults to "data" beside the config, so one that is mounted over
# this file finds the volume too.
COPY --chown=10001:10001 config.yaml /config.yaml
ENV HANDOFF_CONFIG=/config.yaml HANDOFF_LISTEN=0.0.0.0:8080

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD wget -q -Y off -O /dev/null "http://127.0.0.1:${HANDOFF_LISTEN##*:}/healthz" || exit 1
ENTRYPOINT ["handoff"]
CMD ["serve"]
