apiVersion: apps/v1
kind: Deployment
metadata: {name: every-service}
spec:
  template:
    metadata:
      labels: {tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      containers:
        - name: drollery
          image: drollery
          ports: [{name: grpc, containerPort: 50051}, {name: metrics, containerPort: 9090}]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: MONGO_PASSWORD
              valueFrom: {secretKeyRef: {name: drollery, key: MONGO_PASSWORD}}
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: drollery, key: NATS_PASSWORD}}
            - name: DROLLERY_SERVICE_TOKEN
              valueFrom: {secretKeyRef: {name: drollery, key: SERVICE_TOKEN}}
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: drollery, key: S3_KEY_ID}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: drollery, key: S3_SECRET}}
            - name: DROLLERY_MONGO_URL
              value: mongodb://drollery:$(MONGO_PASSWORD)@$(MONGO_MEMBERS)/?$(MONGO_OPTIONS)
            - name: DROLLERY_NATS_URL
              value: nats://drollery:$(NATS_PASSWORD)@nats:4222
            - name: DROLLERY_CORES
              valueFrom: {resourceFieldRef: {resource: requests.cpu}}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}, periodSeconds: 2, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /livez, port: metrics}, timeoutSeconds: 5, failureThreshold: 12}
          # Time for the ingress to stop sending requests, before the service stops taking them.
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: scratch, mountPath: /scratch}]
      volumes: [{name: scratch, emptyDir: {}}]
