# These change how a server behaves once they are stored, so none matches a real request.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: specimens.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: specimens, kind: Specimen}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}
      additionalPrinterColumns: [{name: A, type: string, jsonPath: .spec.a}]
      schema:
        openAPIV3Schema:
          type: object
          externalDocs: {description: a}
          properties:
            spec: {type: object, properties: {a: {type: integer, default: 0, minimum: 0}}}
---
_name: conversion and rules
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rules.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {plural: rules, singular: rule, kind: Rule, listKind: RuleList}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {namespace: a, name: a}, caBundle: c3BlY2ltZW4=}
  versions:
    - name: v1
      served: false
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "true"}]}}
---
_name: selectable fields
_since: "1.31"
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fields.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {plural: fields, kind: Field}
  versions:
    - name: v1
      served: true
      storage: true
      selectableFields: [{jsonPath: .a}]
      schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.nothing.example.com}
spec:
  group: nothing.example.com
  version: v1
  groupPriorityMinimum: 1
  versionPriority: 1
  service: {namespace: a, name: a}
  caBundle: c3BlY2ltZW4=
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: a, name: a}, caBundle: c3BlY2ltZW4=}
    rules: [{operations: [CREATE], apiGroups: [nothing.example.com], apiVersions: [v1], resources: [a]}]
    matchConditions: [{name: a, expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: a, name: a}, caBundle: c3BlY2ltZW4=}
    rules: [{operations: [CREATE], apiGroups: [nothing.example.com], apiVersions: [v1], resources: [a]}]
    matchConditions: [{name: a, expression: "false"}]
---
_since: "1.30"
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules:
      - {operations: [CREATE], apiGroups: [nothing.example.com], apiVersions: [v1], resources: [a]}
  variables: [{name: a, expression: "1"}]
  validations: [{expression: "true"}]
  auditAnnotations: [{key: a, valueExpression: "'a'"}]
---
_since: "1.30"
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
spec:
  policyName: nothing
  validationActions: [Warn]
  paramRef: {name: a, parameterNotFoundAction: Allow}
  matchResources: {}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
spec:
  priorityLevelConfiguration: {name: nothing}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: User, user: {name: a}}
        - {kind: Group, group: {name: a}}
        - {kind: ServiceAccount, serviceAccount: {namespace: a, name: a}}
      resourceRules: [{verbs: [get], apiGroups: [a], resources: [a], namespaces: [a]}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 16}}}}
---
# Only the server's own level may be exempt, so this one is tried as a change to it.
_name: exempt
_update: ""
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: exempt}
spec: {type: Exempt, exempt: {}}
