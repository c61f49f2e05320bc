apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - deployments.yaml
  - addresses.yaml
  - mongodb.yaml
  - nats.yaml
  - ingress.yaml
  - network.yaml
patches:
  - {path: service-pod.yaml, target: {kind: Deployment, labelSelector: tier=service}}
  - {path: restricted-pod.yaml, target: {kind: Deployment|StatefulSet|Job}}
configMapGenerator:
  - name: settings
    literals:
      - MONGO_MEMBERS=mongodb-0.mongodb:27017
      - MONGO_OPTIONS=replicaSet=drollery
      - DROLLERY_HOST=0.0.0.0
      - DROLLERY_METRICS_PORT=9090
      - DROLLERY_PUBLIC_URL=https://drollery.example.org
