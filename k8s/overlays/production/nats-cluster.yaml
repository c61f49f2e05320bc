- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
- op: add
  path: /spec/template/spec/containers/0/command/-
  value: --name=$(POD)
- op: add
  path: /spec/template/spec/containers/0/command/-
  value: --cluster_name=drollery
- op: add
  path: /spec/template/spec/containers/0/command/-
  value: --cluster=nats://route:$(NATS_PASSWORD)@0.0.0.0:6222
- op: add
  path: /spec/template/spec/containers/0/command/-
  value: "--routes=nats://route:$(NATS_PASSWORD)@nats-0.nats:6222,\
    nats://route:$(NATS_PASSWORD)@nats-1.nats:6222,\
    nats://route:$(NATS_PASSWORD)@nats-2.nats:6222"
- op: add
  path: /spec/template/spec/containers/0/command/-
  value: --config=/nats-config/nats-tls.conf
