apiVersion: apps/v1
kind: Deployment
metadata: {name: every-client}
spec:
  template:
    spec:
      containers:
        - name: drollery
          volumeMounts: [{name: server-ca, mountPath: /server-ca, readOnly: true}]
      volumes:
        - name: server-ca
          secret: {secretName: drollery-server-tls, items: [{key: ca.crt, path: ca.crt}]}
