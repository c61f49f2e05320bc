#!/bin/sh
# Runs SeaweedFS as Drollery's S3 server, for this overlay and for Compose.
# Creates the file s3-ready in TMPDIR once the bucket exists and writes to it are durable.
set -eu
ready_file=${TMPDIR:-/tmp}/s3-ready
rm -f "$ready_file"

run_admin_command() {
    echo "$1" | weed shell -master="${SEAWEEDFS_MASTER:-127.0.0.1:9333}"
}

configure_bucket() {
    # Without this rule, SeaweedFS acknowledges a write before its data and name are on disk.
    until run_admin_command fs.configure | grep -q '"fsync": *true'; do
        run_admin_command "fs.configure -locationPrefix=/buckets/ -fsync -apply" || sleep 1
    done
    until run_admin_command s3.bucket.list | grep -qw drollery; do
        run_admin_command "s3.bucket.create -name=drollery" || sleep 1
    done
    touch "$ready_file"
}

configure_bucket &
exec weed server "$@"
