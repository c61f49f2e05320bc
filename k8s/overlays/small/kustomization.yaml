# One of everything, with S3 storage inside the cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: drollery
resources: [../../base, s3.yaml, autoscaling.yaml]
images: [{name: drollery, newName: registry.example.org/drollery, newTag: 0.1.0}]
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - DROLLERY_BLOBS_URL=s3://drollery
      - AWS_ENDPOINT_URL=http://s3:8333
      - AWS_ALLOW_HTTP=true
  - {name: s3-script, files: [start_seaweedfs.sh]}
patches:
  # The model cache can be mounted on one node only.
  - target: {kind: Deployment, name: features}
    patch: |
      - {op: add, path: /spec/strategy, value: {type: Recreate}}
