# A widget, and a setting that it does not use.
apiVersion: kit.hygiene.dev/v1
kind: Widget
metadata:
  name: web
  namespace: default
  labels:
    team: edge
spec:
  image: example.com/web:1
  ports:
    - number: 80
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  greeting: hello
