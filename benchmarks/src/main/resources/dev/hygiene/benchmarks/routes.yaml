# A backend's weight has a default inside an atomic list. managedFields does not show who set such a
# value, so a client can recognise it as a default only from the schema.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.benchmarks.hygiene.dev
spec:
  group: benchmarks.hygiene.dev
  scope: Namespaced
  names: {kind: Route, plural: routes}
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
                backends:
                  type: array
                  items:
                    type: object
                    properties:
                      service: {type: string}
                      path: {type: string}
                      port: {type: integer}
                      weight: {type: integer, default: 1}
            status:
              type: object
              properties:
                observedGeneration: {type: integer}
                readyBackends:
                  type: array
                  items:
                    type: object
                    properties:
                      service: {type: string}
                      path: {type: string}
                      port: {type: integer}
                      weight: {type: integer}
