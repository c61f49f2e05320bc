# One image runs every service:  docker build -f deploy/Dockerfile -t drollery:0.1.0 .
ARG BASE=docker.io/library/python:3.14.8-slim-bookworm

FROM ${BASE} AS build
WORKDIR /source
COPY deploy/fetch_uv.py deploy/
RUN python3 deploy/fetch_uv.py /tools
COPY . .
# uv.lock pins each package by hash. The build hook fetches Node.js, which stays in this stage.
RUN UV_PROJECT_ENVIRONMENT=/opt/drollery /tools/bin/uv sync \
    --locked --no-dev --no-editable --compile-bytecode --no-python-downloads --no-cache

FROM ${BASE}
COPY --from=build /opt/drollery /opt/drollery
# A new volume takes the owner of the directory that it is mounted on.
RUN install -d -o 10001 -g 10001 /cache /scratch
ENV PATH=/opt/drollery/bin:$PATH HOME=/scratch TMPDIR=/scratch
USER 10001:10001
EXPOSE 8000 9090 50051
CMD ["drollery", "--help"]
