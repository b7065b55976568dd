# An outdated CRD: it lacks .status.trackingId.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.demo.hygiene.dev
spec:
  group: demo.hygiene.dev
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                revision: {type: string}
            status:
              type: object
              properties:
                syncedAt: {type: string}
---
apiVersion: demo.hygiene.dev/v1
kind: Application
metadata:
  name: guestbook
spec:
  revision: main
