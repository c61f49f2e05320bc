# MongoDB and NATS accept only TLS. Clients verify the server, and authenticate by password.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mongodb}
spec:
  template:
    spec:
      containers:
        - name: mongodb
          # mongod needs its certificate and key in one file.
          command:
            - sh
            - -c
            - >-
              key=`mktemp` && printenv MONGO_KEY > $key &&
              pem=`mktemp` && cat /server-tls/tls.crt /server-tls/tls.key > $pem &&
              exec mongod --keyFile=$key
              --replSet=drollery --bind_ip=0.0.0.0 --dbpath=/data/db --nounixsocket --quiet
              --oplogSize=1024 --tlsMode=requireTLS --tlsCertificateKeyFile=$pem
              --tlsCAFile=/server-tls/ca.crt --tlsAllowConnectionsWithoutCertificates
          volumeMounts: [{name: server-tls, mountPath: /server-tls, readOnly: true}]
      volumes: [{name: server-tls, secret: {secretName: drollery-server-tls}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  template:
    spec:
      containers:
        - name: nats
          volumeMounts:
            - {name: server-tls, mountPath: /server-tls, readOnly: true}
            - {name: config, mountPath: /nats-config, readOnly: true}
      volumes:
        - {name: server-tls, secret: {secretName: drollery-server-tls}}
        - {name: config, configMap: {name: nats-config}}
