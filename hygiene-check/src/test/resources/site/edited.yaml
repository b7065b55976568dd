apiVersion: check.hygiene.dev/v1
kind: Site
metadata:
  name: blog
spec:
  title: Letters
  replicas: 2
