apiVersion: check.hygiene.dev/v1
kind: Site
metadata:
  name: blog
spec:
  title: Notes
  replicas: 2
---
apiVersion: v1
kind: Secret
metadata:
  name: token
stringData:
  token: correct-horse-battery
  ca: |
    first line
    second line
  unused: no-pod-reads-this
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: theme
data:
  colour: green
