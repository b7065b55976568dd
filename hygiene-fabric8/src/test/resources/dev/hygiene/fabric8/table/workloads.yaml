apiVersion: v1
kind: Pod
spec: {containers: [{name: main, image: "main:1"}]}
---
_name: ephemeral containers
_update: /ephemeralcontainers
apiVersion: v1
kind: Pod
metadata: {name: debugged}
spec:
  containers: [{name: main, image: "main:1"}]
  ephemeralContainers:
    - {name: a, image: "debug:1", env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}
    - {name: b, image: debug}
    - {name: c, image: "debug@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
---
_name: overhead and owners
apiVersion: v1
kind: PodTemplate
template:
  metadata:
    ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]
  spec:
    containers: [{name: main, image: "main:1"}]
    overhead: {cpu: 100m}
---
_name: sleep
_since: "1.30"
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1", lifecycle: {preStop: {sleep: {seconds: 5}}}}]
---
_name: AppArmor
_since: "1.30"
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1"}]
    securityContext: {appArmorProfile: {type: RuntimeDefault}}
---
_name: resizing
_since: "1.33"
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers:
      - {name: main, image: "main:1", resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
---
_name: pod resources
_since: "1.34"
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1"}]
    resources: {limits: {cpu: "1"}, requests: {cpu: "1"}}
---
_name: devices
_since: "1.34"
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1", resources: {claims: [{name: gpu}]}}]
    resourceClaims: [{name: gpu, resourceClaimName: gpu}]
---
apiVersion: v1
kind: ReplicationController
spec:
  selector: {app: a}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
---
apiVersion: apps/v1
kind: Deployment
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
---
_name: rolling
apiVersion: apps/v1
kind: Deployment
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  strategy: {rollingUpdate: {maxSurge: 2}}
---
_name: recreated
apiVersion: apps/v1
kind: Deployment
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  replicas: 0
  strategy: {type: Recreate}
---
apiVersion: apps/v1
kind: DaemonSet
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
---
_name: rolling
apiVersion: apps/v1
kind: DaemonSet
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
---
apiVersion: apps/v1
kind: StatefulSet
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  serviceName: a
---
_name: type alone
apiVersion: apps/v1
kind: StatefulSet
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  serviceName: a
  updateStrategy: {type: RollingUpdate}
---
_name: claims
apiVersion: apps/v1
kind: StatefulSet
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  serviceName: a
  ordinals: {start: 1}
  updateStrategy: {rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - metadata: {name: logs}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      status: {capacity: {storage: 1Gi}}
---
apiVersion: apps/v1
kind: ControllerRevision
revision: 1
data: {a: a}
---
apiVersion: batch/v1
kind: Job
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {operator: In, values: [1]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
---
_name: success policy
_since: "1.31"
apiVersion: batch/v1
kind: Job
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
  completionMode: Indexed
  completions: 2
  successPolicy: {rules: [{succeededCount: 1}]}
---
apiVersion: batch/v1
kind: CronJob
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: "main:1"}]}}
      podFailurePolicy:
        rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  targetCPUUtilizationPercentage: 50
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
---
_name: metrics
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  metrics:
    - type: Object
      object:
        describedObject: {kind: Service, name: a}
        metric: {name: a}
        target: {type: Value, value: "1"}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1k}}}
    - {type: External, external: {metric: {name: a}, target: {type: Value, value: 500m}}}
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
---
_name: container metrics
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  metrics:
    - type: ContainerResource
      containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 50}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
spec: {maxUnavailable: 0, selector: {matchLabels: {app: a}}}
