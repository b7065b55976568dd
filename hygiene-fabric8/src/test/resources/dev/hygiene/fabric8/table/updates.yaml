# Applied in order. A specimen with the kind and name of an earlier one is an edit of it.
_name: blanks
apiVersion: v1
kind: Pod
metadata: {name: blanks}
spec:
  hostNetwork: true
  enableServiceLinks: null
  initContainers:
    - {name: init, image: "main:1", ports: [{containerPort: 81, hostPort: 0}], resources: {limits: {cpu: "1"}, requests: null}}
  containers:
    - {name: main, image: "main:1", ports: [{containerPort: 80, hostPort: 0}], resources: {limits: {cpu: "1"}, requests: {}}}
---
_name: one toleration
apiVersion: v1
kind: Pod
metadata: {name: tolerant}
spec: {containers: [{name: main, image: "main:1"}], tolerations: [{key: a, operator: Exists}]}
---
_name: a second toleration
apiVersion: v1
kind: Pod
metadata: {name: tolerant}
spec: {containers: [{name: main, image: "main:1"}], tolerations: [{key: a, operator: Exists}, {key: b, operator: Exists}]}
---
_name: the first toleration alone
apiVersion: v1
kind: Pod
metadata: {name: tolerant}
spec: {containers: [{name: main, image: "main:1"}], tolerations: [{key: a, operator: Exists}]}
---
_name: two accounts
apiVersion: v1
kind: PodTemplate
template: {spec: {containers: [{name: main, image: "main:1"}], serviceAccountName: a, serviceAccount: b}}
---
_name: another account
apiVersion: v1
kind: PodTemplate
template: {spec: {containers: [{name: main, image: "main:1"}], serviceAccountName: b, serviceAccount: a}}
---
_name: empty
apiVersion: v1
kind: ResourceQuota
spec: {hard: {}}
---
_name: a null
apiVersion: v1
kind: ResourceQuota
spec: {hard: {pods: null}}
---
_name: own defaults
apiVersion: v1
kind: LimitRange
spec:
  limits:
    - {type: Container, max: {cpu: "2", memory: 1Gi}, default: {cpu: "1", memory: 1Mi}}
---
_name: a default from the maximum
apiVersion: v1
kind: LimitRange
spec:
  limits:
    - {type: Container, max: {cpu: "2", memory: 1Gi}, default: {cpu: "1"}}
---
_name: a null default
apiVersion: v1
kind: LimitRange
spec:
  limits:
    - {type: Container, max: {cpu: "2", memory: 1Gi}, default: {cpu: "1", memory: null}}
---
_name: requests from both
apiVersion: v1
kind: LimitRange
spec:
  limits:
    - {type: Container, max: {cpu: "2", memory: 1Gi}, min: {ephemeral-storage: 1Mi}, defaultRequest: {cpu: 100m}}
---
apiVersion: v1
kind: Namespace
metadata: {name: $namespace-a, labels: {kubernetes.io/metadata.name: other}}
spec: {finalizers: [example.com/a]}
---
_name: a null
apiVersion: v1
kind: Namespace
metadata: {name: $namespace-b}
spec: null
---
apiVersion: v1
kind: ReplicationController
spec:
  selector: {}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
---
_name: blanks
apiVersion: v1
kind: Service
spec: {clusterIP: "", clusterIPs: [], ipFamilies: [], ipFamilyPolicy: null, ports: [{port: 80}]}
---
_name: headless
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, selector: {app: a}, ipFamilies: [], ipFamilyPolicy: null, ports: [{port: 80}]}
---
_name: a timeout without affinity
apiVersion: v1
kind: Service
metadata: {name: sticky}
spec: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}, ports: [{port: 80}]}
---
_name: another timeout
apiVersion: v1
kind: Service
metadata: {name: sticky}
spec: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 6}}, ports: [{port: 80}]}
---
_name: affinity
apiVersion: v1
kind: Service
metadata: {name: sticky}
spec: {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 6}}, ports: [{port: 80}]}
---
_name: a policy for an external name
apiVersion: v1
kind: Service
metadata: {name: external}
spec: {type: ExternalName, externalName: a.example, internalTrafficPolicy: Local}
---
_name: node port
apiVersion: v1
kind: Service
metadata: {name: node-port}
spec: {type: NodePort, ports: [{port: 80, nodePort: 0}]}
---
_name: load balancer
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 0, ports: [{port: 80, nodePort: 0}]}
---
_name: a port by hand
apiVersion: v1
kind: Service
metadata: {name: by-hand}
spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80, nodePort: 30041}]}
---
_name: no port
apiVersion: v1
kind: Service
metadata: {name: by-hand}
spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80, nodePort: 0}]}
---
_name: one port for two protocols
apiVersion: v1
kind: Service
metadata: {name: dns}
spec:
  type: NodePort
  ports: [{name: tcp, port: 53, nodePort: 30042}, {name: udp, port: 53, protocol: UDP, nodePort: 30042}]
---
_name: one of them assigned afresh
apiVersion: v1
kind: Service
metadata: {name: dns}
spec:
  type: NodePort
  ports: [{name: tcp, port: 53, nodePort: 30042}, {name: udp, port: 53, protocol: UDP, nodePort: 0}]
---
_name: a full reference
apiVersion: v1
kind: ServiceAccount
secrets: [{name: a, apiVersion: v1, kind: Secret, namespace: $namespace, uid: a, fieldPath: a, resourceVersion: '1'}]
---
_name: another secret
apiVersion: v1
kind: ServiceAccount
secrets: [{name: b, apiVersion: v1, kind: Secret, namespace: $namespace, uid: a, fieldPath: a, resourceVersion: '1'}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  behavior: {scaleDown: {}, scaleUp: {}}
---
_name: nulls
apiVersion: batch/v1
kind: Job
spec:
  backoffLimit: null
  completionMode: null
  completions: 2
  manualSelector: null
  parallelism: null
  podReplacementPolicy: null
  suspend: null
  template: {metadata: {}, spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
---
_name: a limit for each index
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  backoffLimit: null
  backoffLimitPerIndex: 1
  completionMode: Indexed
  completions: 2
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
---
_name: suspended
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  suspend: true
  template: {metadata: {labels: {}}, spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
---
_name: resumed
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  suspend: null
  template: {metadata: {labels: {}}, spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
---
_name: one property
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.$namespace.example.com}
spec:
  group: $namespace.example.com
  scope: Namespaced
  names: {plural: things, kind: Thing}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}]
---
_name: a null property
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.$namespace.example.com}
spec:
  group: $namespace.example.com
  scope: Namespaced
  names: {plural: things, kind: Thing}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, b: null}}}}]
