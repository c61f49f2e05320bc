apiVersion: v1
kind: Service
metadata: {name: nats}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: nats}
  ports: [{port: 4222}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  serviceName: nats
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: nats}}
  template:
    metadata: {labels: {app: nats, tier: server}}
    spec:
      containers:
        - name: nats
          # 2.15 allows 1,000 consumers by default, and each museum has about 20.
          image: docker.io/library/nats:2.14.11-alpine
          command:
            - nats-server
            - --jetstream
            - --store_dir=/data
            - --addr=0.0.0.0
            - --http_port=8222
            - --user=drollery
            - --pass=$(NATS_PASSWORD)
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: drollery, key: NATS_PASSWORD}}
          readinessProbe: {httpGet: {path: /healthz, port: 8222}}
          # NATS disables JetStream when its disk is full, until it is restarted.
          livenessProbe: {httpGet: {path: "/healthz?js-enabled-only=true", port: 8222}, failureThreshold: 30}
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /data}, {name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
