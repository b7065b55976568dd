apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.planner.example.com}
spec:
  group: planner.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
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
                size: {type: integer}
                mode: {type: string, default: safe}
                # An atomic list, whose items the server fills with defaults.
                routes:
                  type: array
                  items:
                    type: object
                    properties: {path: {type: string}, weight: {type: integer, default: 1}}
                members:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, role: {type: string}}
            status:
              type: object
              properties:
                phase: {type: string}
                note: {type: string}
                # An atomic list, so an apply replaces other controllers' conditions too.
                conditions:
                  type: array
                  items:
                    type: object
                    properties: {type: {type: string}, status: {type: string}}
