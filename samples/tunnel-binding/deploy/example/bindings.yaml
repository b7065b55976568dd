apiVersion: tunnels.hygiene.dev/v1alpha1
kind: TunnelBinding
metadata:
  name: prerender
  namespace: default
subjects:
  - name: prerender
tunnelRef: {kind: Tunnel, name: edge}
---
apiVersion: tunnels.hygiene.dev/v1alpha1
kind: TunnelBinding
metadata:
  name: shop
  namespace: default
subjects:
  - name: checkout
    spec:
      fqdn: shop.example.com
      path: /checkout
      protocol: https
      noTlsVerify: false
  - name: shop
tunnelRef: {kind: Tunnel, name: edge}
