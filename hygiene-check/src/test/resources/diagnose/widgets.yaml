# An outdated CRD: it lacks .status.trackingId.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
            tokens: {type: array, items: {type: string}, x-kubernetes-list-type: set}
            subjects:
              type: array
              items: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                syncedAt: {type: string}
                lastHeartbeatTime: {type: string}
                readyReplicas: {type: integer}
                processed: {type: integer}
                steps: {type: array, items: {type: string}}
                phase: {type: string}
