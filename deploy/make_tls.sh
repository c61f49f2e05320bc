#!/bin/sh
# Usage: make_tls.sh DIRECTORY [SUBJECT_ALT_NAME...]
# Writes ca.crt, tls.crt and tls.key, valid for two years. The names default to the services'.
# The CA's key is deleted, so nothing else can ever be signed with it.
set -eu
umask 077
mkdir -p "$1"
cd "$1"
shift
if [ $# -gt 0 ]; then
    names=$(printf '%s,' "$@")
else
    names=$(printf 'DNS:%s,' catalog features feedback gateway glyphs library propagation search \
        segmentation tags)
fi
new="openssl req -x509 -days 730 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
$new -subj "/CN=Drollery authority" -keyout ca.key -out ca.crt \
    -addext keyUsage=critical,keyCertSign
$new -subj /CN=Drollery -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key \
    -addext basicConstraints=critical,CA:FALSE -addext "subjectAltName=${names%,}"
rm ca.key
