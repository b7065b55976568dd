apiVersion: tunnels.hygiene.dev/v1alpha1
kind: Tunnel
metadata:
  name: edge
  namespace: default
  labels:
    team: web
spec:
  domain: example.com
  address: edge.tunnels.example.net
