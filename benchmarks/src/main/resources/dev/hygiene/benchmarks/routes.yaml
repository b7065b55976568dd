# The server fills in a default inside an atomic list, which no client can foresee.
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
                      weight: {type: integer, default: 1}
