# From the repository's root: docker build -f docs/deploy/Dockerfile -t sluice .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /sluice ./cmd/sluice

# With --target dev: "sluice dev" and a PostgreSQL of its own. It takes any credentials, so it is never for production.
FROM debian:stable-slim AS dev
RUN mkdir /etc/postgresql-common && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
    && apt-get update && apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-confold ca-certificates curl postgresql \
    && rm -rf /var/lib/apt/lists/* && useradd --uid 9324 --create-home sluice
COPY --from=build /sluice /usr/bin/sluice
USER 9324
ENV HOME=/home/sluice SLUICE_ADDR=0.0.0.0:9324
# One start leaves the template that later ones copy.
RUN sluice dev & curl -fs --retry 60 --retry-delay 1 --retry-all-errors http://127.0.0.1:9324/ready && kill $! && wait $!
EXPOSE 9324
HEALTHCHECK --interval=2s CMD ["curl", "-fs", "http://127.0.0.1:9324/ready"]
ENTRYPOINT ["sluice", "dev"]

# The image has no PostgreSQL: give it DATABASE_URL and SLUICE_MASTER_KEY.
# Nor has it pg_dump or psql, so run "sluice backup", "restore" and "psql" elsewhere.
FROM debian:stable-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 999 --create-home --home-dir /var/lib/sluice sluice
COPY --from=build /sluice /usr/bin/sluice
USER 999
ENV SLUICE_ADDR=0.0.0.0:9324 SLUICE_DATA_DIR=/var/lib/sluice
EXPOSE 9324
ENTRYPOINT ["sluice"]
CMD ["serve"]
