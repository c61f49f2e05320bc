# Three members of MongoDB and of NATS, two or more of each service, TLS throughout, and your own S3.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: drollery
resources: [../../base, autoscaling.yaml, disruption.yaml]
images: [{name: drollery, newName: registry.example.org/drollery, newTag: 0.1.0}]
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - MONGO_MEMBERS=mongodb-0.mongodb:27017,mongodb-1.mongodb:27017,mongodb-2.mongodb:27017
      - MONGO_OPTIONS=replicaSet=drollery&tls=true&tlsCAFile=/server-ca/ca.crt
      - DROLLERY_NATS_CA=/server-ca/ca.crt
      - DROLLERY_NATS_REPLICAS=3
      - DROLLERY_TLS=/tls
      - DROLLERY_BLOBS_URL=s3://drollery
      - AWS_ENDPOINT_URL=https://s3.example.org
      - AWS_REGION=us-east-1
  - {name: nats-config, files: [nats-tls.conf]}
replicas:
  - {name: mongodb, count: 3}
  - {name: nats, count: 3}
  - {name: catalog, count: 2}
  - {name: feedback, count: 2}
  - {name: propagation, count: 2}
  - {name: tags, count: 2}
patches:
  - {path: tls.yaml, target: {kind: Deployment}}
  - {path: server-tls.yaml}
  - {path: nats-members.yaml, target: {kind: Deployment}}
  - {path: server-ca.yaml, target: {kind: Deployment|Job}}
  - {path: spread.yaml, target: {kind: Deployment|StatefulSet}}
  - {path: nats-cluster.yaml, target: {kind: StatefulSet, name: nats}}
  - target: {kind: PersistentVolumeClaim, name: models}
    patch: |
      - {op: replace, path: /spec/accessModes, value: [ReadWriteMany]}
  # Room for about two million pictures.
  - target: {kind: Deployment, name: search|search-snapshots}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 1, memory: 5Gi}, limits: {memory: 10Gi}}
  - target: {kind: Deployment, name: tags}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 500m, memory: 2560Mi}, limits: {memory: 5Gi}}
  - target: {kind: StatefulSet, name: mongodb}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 2, memory: 8Gi}, limits: {memory: 8Gi}}
      - {op: replace, path: /spec/volumeClaimTemplates/0/spec/resources/requests/storage, value: 200Gi}
