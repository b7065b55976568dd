apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.kit.hygiene.dev
spec:
  group: kit.hygiene.dev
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
            spec:
              type: object
              properties:
                image: {type: string}
                paused: {type: boolean}
                ports:
                  type: array
                  items:
                    type: object
                    properties:
                      number: {type: integer}
                      secure: {type: boolean}
            status:
              type: object
              properties:
                observedGeneration: {type: integer}
                attempts: {type: integer}
                phase: {type: string}
