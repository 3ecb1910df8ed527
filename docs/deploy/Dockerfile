# From the repository's root: docker build -f docs/deploy/Dockerfile -t sluice .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /sluice ./cmd/sluice

# The image has no PostgreSQL: give it DATABASE_URL and SLUICE_MASTER_KEY.
FROM debian:stable-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 999 --create-home --home-dir /var/lib/sluice sluice
COPY --from=build /sluice /usr/bin/sluice
USER 999
ENV SLUICE_ADDR=0.0.0.0:9324 SLUICE_DATA_DIR=/var/lib/sluice
EXPOSE 9324
ENTRYPOINT ["sluice"]
CMD ["serve"]
