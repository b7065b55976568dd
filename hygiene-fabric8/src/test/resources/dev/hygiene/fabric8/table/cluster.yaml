apiVersion: v1
kind: ConfigMap
metadata: {labels: {app: a}, annotations: {note: a}}
data: {a: a}
binaryData: {b: c3BlY2ltZW4=}
---
apiVersion: v1
kind: Secret
data: {a: c3BlY2ltZW4=}
---
apiVersion: v1
kind: ServiceAccount
secrets: [{name: a}]
imagePullSecrets: [{name: a}]
---
apiVersion: v1
kind: Namespace
spec: {finalizers: [kubernetes]}
---
apiVersion: v1
kind: Node
spec: {taints: [{key: a, effect: NoSchedule}]}
---
apiVersion: v1
kind: LimitRange
spec:
  limits: [{type: Container, max: {cpu: "2"}}, {type: Pod, max: {cpu: "2"}}]
---
_name: default limit
apiVersion: v1
kind: LimitRange
spec: {limits: [{type: Container, default: {cpu: "1"}, max: {cpu: "2"}}]}
---
_name: minimum
apiVersion: v1
kind: LimitRange
spec: {limits: [{type: Container, min: {cpu: 1m}}]}
---
apiVersion: v1
kind: ResourceQuota
spec:
  hard: {pods: "10"}
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}
---
apiVersion: v1
kind: Event
involvedObject: {kind: Pod, name: a, namespace: $namespace}
reason: Started
source: {component: a}
series: {count: 2, lastObservedTime: "2025-01-01T00:00:00.000000Z"}
---
apiVersion: events.k8s.io/v1
kind: Event
eventTime: "2025-01-01T00:00:00.000000Z"
regarding: {kind: Pod, name: a, namespace: $namespace}
reportingController: example.com/a
reportingInstance: a
action: Start
reason: Started
type: Normal
series: {count: 2, lastObservedTime: "2025-01-01T00:00:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
spec: {holderIdentity: a, leaseTransitions: 0}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
value: 1
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
handler: a
overhead: {podFixed: {cpu: 100m}}
scheduling: {tolerations: [{key: a, operator: Exists}]}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
spec:
  signerName: example.com/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHU01FWUNBUUF3RXpFUk1BOEdBMVVFQXd3SWMzQmxZMmx0Wlc0d0tqQUZCZ01yWlhBRElRQzgySUl3ZGd1RgpTM2xqdDBRV3V3NXlJTWRrMmpXdUpRK3ZGdVZ0R1JUMEs2QUFNQVVHQXl0bGNBTkJBTlVZV0NJY0hYb1Z6dDNpClhTYVJpQmVaVTJlOEZRTFphaDdTVmNpRlZzdXpaMENObStKb0RZTXkyNkhwajdXOWk0NkVZeW9WT1R6b3ZBRFIKZFZjcXF3Zz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
aggregationRule: {clusterRoleSelectors: [{matchLabels: {app: a}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
roleRef: {kind: Role, name: a}
subjects: [{kind: User, name: a}, {kind: Group, name: a}, {kind: ServiceAccount, name: a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
roleRef: {kind: ClusterRole, name: a}
subjects: [{kind: ServiceAccount, name: a, namespace: a}]
---
_since: "1.34"
apiVersion: resource.k8s.io/v1
kind: DeviceClass
spec:
  selectors: [{cel: {expression: "true"}}]
  config: [{opaque: {driver: example.com, parameters: {a: a}}}]
---
_since: "1.34"
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
spec:
  devices:
    requests:
      - {name: a, exactly: {deviceClassName: a}}
      - {name: b, exactly: {deviceClassName: a, allocationMode: All}}
      - {name: c, firstAvailable: [{name: a, deviceClassName: a}]}
    constraints: [{matchAttribute: example.com/a}]
    config: [{opaque: {driver: example.com, parameters: {a: a}}}]
---
_since: "1.34"
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}
---
_since: "1.34"
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
spec:
  driver: example.com
  allNodes: true
  pool: {name: a, generation: 1, resourceSliceCount: 1}
  devices: [{name: a, attributes: {a: {int: 0}}, capacity: {memory: {value: 1Gi}}}]
