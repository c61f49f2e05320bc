#!/bin/sh
# Usage: make_server_tls.sh DIRECTORY [FURTHER_SUBJECT_ALT_NAME...]
# Writes the certificate of the production overlay's MongoDB and NATS members.
set -eu
exec "$(dirname "$0")/make_tls.sh" "$@" \
    DNS:mongodb-0.mongodb DNS:mongodb-1.mongodb DNS:mongodb-2.mongodb \
    DNS:nats-0.nats DNS:nats-1.nats DNS:nats-2.nats
