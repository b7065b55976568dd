apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: wikis.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Wiki, plural: wikis}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image, hostname, tlsSecret]
              properties:
                image: {type: string}
                hostname: {type: string, minLength: 1}
                tlsSecret: {type: string}
            status:
              type: object
              properties:
                observedGeneration: {type: integer}
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type]
                    x-kubernetes-preserve-unknown-fields: true
                    properties: {type: {type: string}}
