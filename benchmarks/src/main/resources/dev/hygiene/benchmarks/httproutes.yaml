# A stand-in for the Gateway API's CRD, with only the fields that the benchmarks use.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httproutes.gateway.networking.k8s.io
  annotations:
    # The server requires this annotation for a group under k8s.io.
    api-approved.kubernetes.io: unapproved, for benchmarks only
spec:
  group: gateway.networking.k8s.io
  scope: Namespaced
  names: {kind: HTTPRoute, plural: httproutes}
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
                rules:
                  type: array
                  items:
                    type: object
                    properties:
                      backendRefs:
                        type: array
                        items:
                          type: object
                          properties:
                            name: {type: string}
                            namespace: {type: string}
                            port: {type: integer}
                            weight: {type: integer}
            status:
              type: object
              properties:
                parents:
                  type: array
                  items:
                    type: object
                    properties:
                      controllerName: {type: string}
