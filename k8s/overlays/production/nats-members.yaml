# With TLS, the client ignores the members that a server advertises, so all are listed.
apiVersion: apps/v1
kind: Deployment
metadata: {name: every-service}
spec:
  template:
    spec:
      containers:
        - name: drollery
          env:
            - name: NATS_PASSWORD # Listed so that it stays before the variable that uses it.
            - name: DROLLERY_NATS_URL
              value: "tls://drollery:$(NATS_PASSWORD)@nats-0.nats:4222,\
                tls://drollery:$(NATS_PASSWORD)@nats-1.nats:4222,\
                tls://drollery:$(NATS_PASSWORD)@nats-2.nats:4222"
