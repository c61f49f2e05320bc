apiVersion: v1
kind: Service
metadata: {name: s3}
spec:
  clusterIP: None
  selector: {app: s3}
  ports: [{port: 8333}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: s3}
spec:
  serviceName: s3
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: s3}}
  template:
    metadata: {labels: {app: s3, tier: server}}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: s3
          image: docker.io/chrislusf/seaweedfs:4.60
          # Only its S3 port asks for a password. The gRPC port beside it refuses remote callers.
          command:
            - sh
            - /s3-script/start_seaweedfs.sh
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
          env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: drollery, key: S3_KEY_ID}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: drollery, key: S3_SECRET}}
          readinessProbe:
            exec: {command: [sh, -c, "test -e /tmp/s3-ready && wget -qO- http://127.0.0.1:8333/healthz"]}
            timeoutSeconds: 5
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: script, mountPath: /s3-script, readOnly: true}
      volumes: [{name: tmp, emptyDir: {}}, {name: script, configMap: {name: s3-script}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 200Gi}}}
