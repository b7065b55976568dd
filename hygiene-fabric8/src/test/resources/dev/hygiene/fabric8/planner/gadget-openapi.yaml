# Written by PlannerCaseRecorder from here on.
paths:
  /apis/planner.example.com/v1/namespaces/{namespace}/gadgets/{name}/status:
    get:
      x-kubernetes-group-version-kind: {group: planner.example.com, version: v1, kind: Gadget}
components:
  schemas:
    com.example.planner.v1.Gadget:
      type: object
      properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {allOf: [{$ref: '#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta'}]},
        spec: {type: object, properties: {members: {type: array, items: {type: object, required: [name], properties: {
                  name: {type: string}, role: {type: string}}}, x-kubernetes-list-map-keys: [name], x-kubernetes-list-type: map},
            mode: {type: string, default: safe}, routes: {type: array, items: {type: object, properties: {path: {
                    type: string}, weight: {type: integer, default: 1}}}}, size: {type: integer}}}, status: {type: object,
          properties: {conditions: {type: array, items: {type: object, properties: {status: {type: string}, type: {
                    type: string}}}}, note: {type: string}, phase: {type: string}}}}
      x-kubernetes-group-version-kind: [{group: planner.example.com, kind: Gadget, version: v1}]
