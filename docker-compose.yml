# (umask 077; deploy/make_secrets.sh > .env)
# docker compose up --build --wait --scale search=3
name: drollery

x-environment: &environment
  DROLLERY_MONGO_URL: &mongo-url mongodb://drollery:${MONGO_PASSWORD:?run deploy/make_secrets.sh}@mongodb:27017/?replicaSet=drollery
  DROLLERY_NATS_URL: nats://drollery:${NATS_PASSWORD:?}@nats:4222
  DROLLERY_BLOBS_URL: s3://drollery
  DROLLERY_SERVICE_TOKEN: ${SERVICE_TOKEN:?}
  DROLLERY_HOST: 0.0.0.0
  DROLLERY_METRICS_PORT: 9090
  DROLLERY_DISK_RESERVE_MB: ${DISK_RESERVE_MB:-}
  DROLLERY_USE_MODELS: ${USE_MODELS:-true}
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_ALLOW_HTTP: "true"
  AWS_ACCESS_KEY_ID: ${S3_KEY_ID:?}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}

x-container: &container
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s

x-image: &image
  image: drollery:0.1.0
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  volumes: [/scratch]

x-service: &service
  <<: [*container, *image]
  init: true
  environment: *environment
  depends_on:
    mongodb-setup: {condition: service_completed_successfully}
    nats: {condition: service_healthy}
    s3: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9090/readyz')"]
    interval: 10s
    start_period: 30m # The first start downloads the networks.

x-snapshots: &snapshots
  <<: *service
  environment: {<<: *environment, DROLLERY_SNAPSHOT_SECONDS: 600}

services:
  gateway:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [drollery, serve, gateway]
    ports: ["${LISTEN:-127.0.0.1:8000}:8000"]
    environment:
      <<: *environment
      DROLLERY_ADMIN_TOKEN: ${ADMIN_TOKEN:?}
      DROLLERY_PUBLIC_URL: ${PUBLIC_URL:-}
      DROLLERY_PROXIES: ${PROXIES:-0}
      DROLLERY_OIDC: ${OIDC:-}
  features:
    <<: *service
    command: [drollery, serve, features]
    environment: {<<: *environment, XDG_CACHE_HOME: /cache}
    volumes: [/scratch, "models:/cache"]
  catalog: {<<: *service, command: [drollery, serve, catalog]}
  feedback: {<<: *service, command: [drollery, serve, feedback]}
  glyphs: {<<: *service, command: [drollery, serve, glyphs]}
  library: {<<: *service, command: [drollery, serve, library]}
  propagation: {<<: *service, command: [drollery, serve, propagation]}
  search: {<<: *service, command: [drollery, serve, search]}
  segmentation: {<<: *service, command: [drollery, serve, segmentation]}
  tags: {<<: *service, command: [drollery, serve, tags]}

  # One of each. A container_name is what stops Compose from scaling them.
  search-snapshots:
    <<: *snapshots
    container_name: drollery-search-snapshots
    command: [drollery, serve, search]
  glyphs-snapshots:
    <<: *snapshots
    container_name: drollery-glyphs-snapshots
    command: [drollery, serve, glyphs]

  mongodb:
    <<: *container
    image: docker.io/library/mongo:7.0.50
    user: mongodb
    environment: {MONGO_KEY: "${MONGO_KEY:?}"}
    command:
      - sh
      - -c
      - >-
        key=$$(mktemp) && printenv MONGO_KEY > $$key && exec mongod --keyFile=$$key
        --replSet=drollery --bind_ip=0.0.0.0 --dbpath=/data/db --nounixsocket --quiet
        --wiredTigerCacheSizeGB=1 --oplogSize=1024
    volumes: ["mongodb:/data/db"]
    healthcheck: {test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/27017"], interval: 5s}
  mongodb-setup:
    <<: *image
    restart: on-failure
    command: [python, -m, drollery.launcher.replica_set]
    environment: {DROLLERY_MONGO_URL: *mongo-url, MONGO_KEY: "${MONGO_KEY:?}"}
    depends_on:
      mongodb: {condition: service_healthy}
  nats:
    <<: *container
    image: docker.io/library/nats:2.14.11-alpine
    command:
      - nats-server
      - --jetstream
      - --store_dir=/data
      - --addr=0.0.0.0
      - --http_port=8222
      - --user=drollery
      - --pass=${NATS_PASSWORD:?}
    volumes: ["nats:/data"]
    healthcheck: {test: [CMD, wget, -qO-, "http://127.0.0.1:8222/healthz"], interval: 5s}
  s3:
    <<: *container
    image: docker.io/chrislusf/seaweedfs:4.60
    environment:
      AWS_ACCESS_KEY_ID: ${S3_KEY_ID:?}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?}
    # Only its S3 port asks for a password. The gRPC port beside it refuses remote callers.
    entrypoint: [sh, /s3-script/start_seaweedfs.sh]
    configs: [{source: s3-script, target: /s3-script/start_seaweedfs.sh}]
    command:
      - -dir=/data
      - -ip=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -s3.port.lance=0
      - -volume.max=0
      - -volume.minFreeSpace=256MiB
      - -master.volumeSizeLimitMB=256
      - -master.telemetry=false
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, sh, -c, "test -e /tmp/s3-ready && wget -qO- http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 2m

configs:
  s3-script: {file: k8s/overlays/small/start_seaweedfs.sh}

volumes: {models: {}, mongodb: {}, nats: {}, s3: {}}
