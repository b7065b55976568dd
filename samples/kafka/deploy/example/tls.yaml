# The brokers' certificate for the tls listener. In a real cluster, cert-manager or you provide it.
apiVersion: v1
kind: Secret
metadata:
  name: events-tls
  namespace: default
stringData:
  keystore.pem: placeholder
