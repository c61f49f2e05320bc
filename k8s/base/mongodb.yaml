apiVersion: v1
kind: Service
metadata: {name: mongodb}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: mongodb}
  ports: [{port: 27017}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mongodb}
spec:
  serviceName: mongodb
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: mongodb}}
  template:
    metadata: {labels: {app: mongodb, tier: server}}
    spec:
      containers:
        - name: mongodb
          image: docker.io/library/mongo:7.0.50
          # mongod refuses a key that its group can read, as a mounted secret is.
          command:
            - sh
            - -c
            - >-
              key=`mktemp` && printenv MONGO_KEY > $key && exec mongod --keyFile=$key
              --replSet=drollery --bind_ip=0.0.0.0 --dbpath=/data/db --nounixsocket --quiet
              --oplogSize=1024
          env:
            - name: MONGO_KEY
              valueFrom: {secretKeyRef: {name: drollery, key: MONGO_KEY}}
          readinessProbe: {tcpSocket: {port: 27017}}
          resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 3Gi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /data/db}, {name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: mongodb-setup}
spec:
  ttlSecondsAfterFinished: 60 # A job cannot be changed, so it goes before the next upgrade.
  template:
    metadata: {labels: {app: mongodb-setup, tier: setup}}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: drollery
          image: drollery
          command: [python, -m, drollery.launcher.replica_set]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: MONGO_KEY
              valueFrom: {secretKeyRef: {name: drollery, key: MONGO_KEY}}
            - name: MONGO_PASSWORD
              valueFrom: {secretKeyRef: {name: drollery, key: MONGO_PASSWORD}}
            - name: DROLLERY_MONGO_URL
              value: mongodb://drollery:$(MONGO_PASSWORD)@$(MONGO_MEMBERS)/?$(MONGO_OPTIONS)
          resources: {requests: {cpu: 50m, memory: 96Mi}, limits: {memory: 256Mi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
