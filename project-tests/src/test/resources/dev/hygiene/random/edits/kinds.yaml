# The material for random specs. Each kind has a fixed base spec, and `places`: paths in that spec, each
# with a group of aspects. An aspect is one thing that can vary, such as the strategy.
# An aspect lists alternatives: the fields to put at that place. The first is chosen most often.
# An alternative with `only` is left out unless a field beside it has one of the listed values.
kinds:
  Deployment:
    apiVersion: apps/v1
    plural: deployments
    spec:
      selector: &selector {matchLabels: {app: a}}
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app}]}}
    places: {deployment: "", pod: template/spec, container: template/spec/containers/0}
  StatefulSet:
    apiVersion: apps/v1
    plural: statefulsets
    spec:
      selector: *selector
      serviceName: a
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app}]}}
    places: {statefulSet: "", pod: template/spec, container: template/spec/containers/0}
  DaemonSet:
    apiVersion: apps/v1
    plural: daemonsets
    spec:
      selector: *selector
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app}]}}
    places: {daemonSet: "", pod: template/spec, container: template/spec/containers/0}
  CronJob:
    apiVersion: batch/v1
    plural: cronjobs
    spec:
      jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app}]}}}}
    places:
      cronJob: ""
      job: jobTemplate/spec
      pod: jobTemplate/spec/template/spec
      container: jobTemplate/spec/template/spec/containers/0
  Job:
    apiVersion: batch/v1
    plural: jobs
    spec:
      template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Never, containers: [{name: app}]}}
    places: {job: "", pod: template/spec, container: template/spec/containers/0}
  Service:
    apiVersion: v1
    plural: services
    places: {service: ""}
  NetworkPolicy:
    apiVersion: networking.k8s.io/v1
    plural: networkpolicies
    places: {networkPolicy: ""}
  HorizontalPodAutoscaler:
    apiVersion: autoscaling/v2
    plural: horizontalpodautoscalers
    places: {autoscaler: ""}
  PodDisruptionBudget:
    apiVersion: policy/v1
    plural: poddisruptionbudgets
    places: {budget: ""}

groups:
  deployment:
    replicas: &replicas [{}, {replicas: 0}, {replicas: 1}, {replicas: 3}]
    strategy:
      - {}
      - strategy: {}
      - strategy: {type: Recreate}
      - strategy: {type: RollingUpdate}
      - strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
      - strategy: {rollingUpdate: {maxSurge: 0}}
      - strategy: {rollingUpdate: {maxUnavailable: 50%}}
    history: [{}, {revisionHistoryLimit: 2}, {minReadySeconds: 5, progressDeadlineSeconds: 60}]
  statefulSet:
    replicas: *replicas
    strategy:
      - {}
      - updateStrategy: {type: OnDelete}
      - updateStrategy: {type: RollingUpdate}
      - updateStrategy: {type: RollingUpdate, rollingUpdate: {}}
      - updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}
      - updateStrategy: {rollingUpdate: {partition: 1}}
    retention:
      - {}
      - persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
      - persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
    management: [{}, {podManagementPolicy: OrderedReady}, {podManagementPolicy: Parallel}]
  daemonSet:
    strategy:
      - {}
      - updateStrategy: {type: OnDelete}
      - updateStrategy: {type: RollingUpdate}
      - updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}
      - updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
    history: [{}, {revisionHistoryLimit: 2}, {minReadySeconds: 5}]
  cronJob:
    schedule: [{schedule: "0 * * * *"}, {schedule: "@daily"}, {schedule: "@daily", timeZone: Etc/UTC}]
    concurrency: [{}, {concurrencyPolicy: Allow}, {concurrencyPolicy: Forbid}, {suspend: true}]
  job:
    size:
      - {}
      - {parallelism: 1}
      - {parallelism: 2}
      - {completions: 1}
      - {completions: 3}
      - {completions: 3, parallelism: 2}
      - {completions: 2, parallelism: 2, completionMode: Indexed}
      - {completions: 4, parallelism: 4, completionMode: Indexed}
    backoff:
      - {}
      - {backoffLimit: 2}
      - {backoffLimitPerIndex: 1, only: {completionMode: [Indexed]}}
    failure:
      - {}
      - podReplacementPolicy: Failed
      - podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
    limits: [{}, {activeDeadlineSeconds: 60}, {ttlSecondsAfterFinished: 30}, {suspend: true}]

  pod:
    account:
      - {}
      - {serviceAccountName: one}
      - {serviceAccountName: two}
      - {serviceAccount: one}
      - {serviceAccount: two}
      - {serviceAccount: one, serviceAccountName: one}
    volumes:
      - {}
      - volumes: [{name: data}]
      - volumes: [{name: data, emptyDir: {}}]
      - volumes: [{name: data, emptyDir: {medium: Memory}}]
      - volumes: [{name: data, configMap: {name: one}}]
      - volumes: [{name: data, configMap: {name: two, defaultMode: 256}}]
      - volumes: [{name: data, secret: {secretName: one}}]
      - volumes: [{name: data, hostPath: {path: /data}}]
      - volumes: [{name: data, persistentVolumeClaim: {claimName: one}}]
      - volumes: [{name: data, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
      - volumes: [{name: logs}, {name: data, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}]
    security: &security
      - {}
      - securityContext: {runAsUser: 1000}
      - securityContext: {seccompProfile: {type: RuntimeDefault}}
      - securityContext: {seccompProfile: {type: Localhost, localhostProfile: one.json}}
      - securityContext: {seccompProfile: {type: Localhost, localhostProfile: two.json}}
      - securityContext: {appArmorProfile: {type: RuntimeDefault}}
      - securityContext: {appArmorProfile: {type: Localhost, localhostProfile: one}}
    network:
      - {}
      - {hostNetwork: true}
      - {dnsPolicy: Default}
      - {dnsPolicy: None, dnsConfig: {nameservers: [192.0.2.1]}}
    init:
      - {}
      - initContainers: [{name: init, image: "init:1"}]
      - initContainers: [{name: init, image: init}]
      - initContainers: [{name: init, image: "init:1", imagePullPolicy: Always}]
      - initContainers: [{name: init, image: "init:1", restartPolicy: Always, startupProbe: {tcpSocket: {port: 70}}}]
    placement:
      - {}
      - nodeSelector: {disk: ssd}
      - nodeSelector: {zone: a}
      - tolerations: [{key: spot, operator: Exists}]
      - tolerations: [{key: spot, value: "yes"}]
  container:
    image:
      - image: "app:1"
      - image: "app:2"
      - image: "app:latest"
      - image: app
      - image: "example.com:5000/app"
      - image: "app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
      - image: "app:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
    pull: [{}, {}, {imagePullPolicy: Always}, {imagePullPolicy: IfNotPresent}, {imagePullPolicy: Never}]
    env:
      - {}
      - env: [{name: MODE}]
      - env: [{name: MODE, value: one}]
      - env: [{name: MODE, value: two}, {name: LEVEL, value: debug}]
      - env: [{name: LEVEL, value: info}, {name: MODE, value: two}]
      - env: [{name: MODE, valueFrom: {secretKeyRef: {name: one, key: mode}}}]
      - env: [{name: MODE, valueFrom: {configMapKeyRef: {name: one, key: mode}}}]
      - env: [{name: MODE, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      - env: [{name: MODE, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]
    liveness:
      - {}
      - livenessProbe: {httpGet: {port: 80}}
      - livenessProbe: {httpGet: {port: 80, path: /live, scheme: HTTPS}, periodSeconds: 5}
      - livenessProbe: {tcpSocket: {port: 80}}
      - livenessProbe: {exec: {command: [check]}}
      - livenessProbe: {grpc: {port: 90}}
    readiness:
      - {}
      - readinessProbe: {httpGet: {port: 80, path: /ready}}
      - readinessProbe: {httpGet: {port: 81, path: /ready}}
      - readinessProbe: {exec: {command: [ready]}, successThreshold: 2}
    lifecycle:
      - {}
      - lifecycle: {preStop: {exec: {command: [stop]}}}
      - lifecycle: {preStop: {httpGet: {port: 80}}}
      - lifecycle: {preStop: {sleep: {seconds: 5}}}
      - lifecycle: {postStart: {exec: {command: [start]}}, preStop: {httpGet: {port: 80, path: /stop}}}
    ports:
      - {}
      - ports: [{containerPort: 80}]
      - ports: [{containerPort: 81}]
      - ports: [{name: http, containerPort: 80}]
      - ports: [{name: http, containerPort: 81, protocol: TCP}]
      - ports: [{name: http, containerPort: 80, protocol: null}]
      - ports: [{name: http, containerPort: 80, protocol: ""}]
      - ports: [{name: http, containerPort: 80, protocol: UDP}]
      - ports: [{name: web, containerPort: 80}, {name: http, containerPort: 81}]
      - ports: [{name: dns, containerPort: 53, protocol: UDP}, {name: dns-tcp, containerPort: 53}]
    resources:
      - {}
      - resources: {limits: {cpu: 500m}}
      - resources: {requests: {cpu: 1000m}}
      - resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "2"}}
    security: *security

  service:
    type:
      - {}
      - {type: ClusterIP}
      - {clusterIP: None}
      - {type: ClusterIP, clusterIP: None}
      - {type: NodePort}
      - {type: LoadBalancer}
      - {type: ExternalName, externalName: one.example.com}
      - {type: ExternalName, externalName: two.example.com}
    ports:
      - ports: [{name: http, port: 80}]
      - ports: [{port: 80}]
      - ports: [{port: 81}]
      - ports: [{name: http, port: 81, protocol: TCP}]
      - ports: [{name: http, port: 80, protocol: null}]
      - ports: [{name: http, port: 80, protocol: ""}]
      - ports: [{name: http, port: 80, targetPort: 8080}]
      - ports: [{name: web, port: 80, targetPort: web}]
      - ports: [{name: http, port: 80}, {name: dns, port: 53, protocol: UDP}]
    selector: [{selector: {app: a}}, {selector: {app: b, tier: web}}, {}]
    affinity:
      - {}
      - {sessionAffinity: None}
      - {sessionAffinity: ClientIP}
      - {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}}
    external:
      - {}
      - {externalTrafficPolicy: Local, only: {type: [NodePort, LoadBalancer]}}
      - {externalTrafficPolicy: Cluster, only: {type: [NodePort, LoadBalancer]}}
      - {externalIPs: [192.0.2.1]}
    internal: [{}, {internalTrafficPolicy: Local}, {internalTrafficPolicy: Cluster}]
    balancer:
      - {}
      - {allocateLoadBalancerNodePorts: false, only: {type: [LoadBalancer]}}
      - {loadBalancerClass: example.com/one, only: {type: [LoadBalancer]}}
      - {loadBalancerSourceRanges: [192.0.2.0/24], only: {type: [LoadBalancer]}}
  networkPolicy:
    pods: [{podSelector: {}}, {podSelector: {matchLabels: {app: a}}}, {podSelector: {matchLabels: {tier: web}}}]
    ingress:
      - {}
      - ingress: []
      - ingress: [{}]
      - ingress: [{ports: [{port: 80}]}]
      - ingress: [{from: [{podSelector: {}}], ports: [{port: 80, protocol: UDP}]}]
    egress:
      - {}
      - egress: []
      - egress: [{}]
      - egress: [{ports: [{port: 53, protocol: UDP}, {port: 53}]}]
      - egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]
    types: [{}, {policyTypes: []}, {policyTypes: [Ingress]}, {policyTypes: [Egress]}, {policyTypes: [Ingress, Egress]}]
  autoscaler:
    target:
      - scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: one}
      - scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: two}
    bounds: [{maxReplicas: 3}, {minReplicas: 2, maxReplicas: 3}, {minReplicas: 5, maxReplicas: 10}, {maxReplicas: 10}]
    metrics:
      - {}
      - metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
      - metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1024Mi}}}]
      - metrics: [{type: Pods, pods: {metric: {name: load}, target: {type: AverageValue, averageValue: "10"}}}]
    behavior:
      - {}
      - behavior: {}
      - behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
      - behavior: {scaleDown: {selectPolicy: Disabled}}
      - behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 30}]}}
      - behavior: {scaleUp: {selectPolicy: Min}, scaleDown: {policies: [{type: Percent, value: 10, periodSeconds: 60}]}}
  budget:
    bound: [{minAvailable: 1}, {minAvailable: 50%}, {maxUnavailable: 1}, {maxUnavailable: 0}, {maxUnavailable: 25%}, {}]
    pods:
      - selector: {matchLabels: {app: a}}
      - selector: {matchExpressions: [{key: app, operator: Exists}]}
      - selector: {}
    eviction: [{}, {unhealthyPodEvictionPolicy: AlwaysAllow}, {unhealthyPodEvictionPolicy: IfHealthyBudget}]
