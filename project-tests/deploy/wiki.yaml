apiVersion: example.com/v1
kind: Wiki
metadata: {name: docs}
spec: {image: "wiki:1", hostname: docs.example.com, tlsSecret: tls}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {tls.key: first}
