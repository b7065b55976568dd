# The objects and edits of RandomHistoriesTest. Under _edits, each path lists values to set there; it may also be
# removed. Equal quantities are spelled so that the server stores them as the same text.
apiVersion: apps/v1
kind: Deployment
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
_edits:
  metadata/labels: [{}, {team: a}, {team: b, tier: ""}]
  spec/replicas: [0, 1, 3]
  spec/paused: [false, true]
  spec/strategy: [{}, {type: RollingUpdate}, {rollingUpdate: {maxSurge: 25%}}, {rollingUpdate: {maxUnavailable: 0}}]
  spec/template/metadata/annotations: [{}, {note: a}, {note: ""}]
  spec/template/spec/serviceAccountName: ["", a, b]
  spec/template/spec/nodeSelector: [{}, {disk: ssd}, {disk: ssd, zone: a}]
  spec/template/spec/securityContext: [{}, {runAsUser: 0}, {runAsUser: 1, runAsNonRoot: false}]
  spec/template/spec/tolerations:
    - []
    - [{key: a, operator: Exists}]
    - [{key: a, operator: Exists, value: "", effect: NoExecute}]
    - [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]
  spec/template/spec/volumes:
    - [{name: a}]
    - [{name: a, emptyDir: {}}]
    - [{name: a, emptyDir: {medium: Memory}}]
    - [{name: a, configMap: {name: a}}]
    - [{name: a, configMap: {name: a, defaultMode: 0}}, {name: b, projected: {sources: [{serviceAccountToken: {path: a}}]}}]
---
_name: containers
apiVersion: apps/v1
kind: Deployment
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
_edits:
  spec/template/spec/containers/0/image: ["main:1", "main:2", main]
  spec/template/spec/containers/0/imagePullPolicy: ["", Always, IfNotPresent]
  spec/template/spec/containers/0/args: [[], [a, b], [b, a]]
  spec/template/spec/containers/0/securityContext: [{}, {privileged: false}, {capabilities: {drop: [ALL]}}]
  spec/template/spec/containers/0/resources:
    - {}
    - {limits: {cpu: "1", memory: 1Gi}}
    - {limits: {cpu: 1000m, memory: 1024Mi}}
    - {limits: {cpu: "0"}, requests: {}}
  spec/template/spec/containers/0/env:
    - []
    - [{name: A}]
    - [{name: A, value: ""}, {name: B, value: b}]
    - [{name: B, value: b}, {name: A, value: a}]
    - [{name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, value: 1000m}]
    - [{name: B, value: "1"}]
  spec/template/spec/containers/0/ports:
    - [{containerPort: 53}]
    - [{containerPort: 53, protocol: TCP, name: dns}]
    - [{containerPort: 53, protocol: UDP}, {containerPort: 53}]
    - [{containerPort: 80, hostPort: 0}, {containerPort: 53}]
  spec/template/spec/containers/0/readinessProbe:
    - {httpGet: {port: 80}}
    - {httpGet: {port: 80, path: /}, periodSeconds: 10, initialDelaySeconds: 0}
    - {httpGet: {port: 80, path: /ready}, periodSeconds: 5}
---
apiVersion: apps/v1
kind: StatefulSet
spec:
  serviceName: a
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: "main:1"}]}}
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
_edits:
  spec/replicas: [0, 1, 3]
  spec/updateStrategy: [{}, {type: RollingUpdate}, {type: RollingUpdate, rollingUpdate: {}}, {rollingUpdate: {partition: 1}}]
  spec/persistentVolumeClaimRetentionPolicy: [{}, {whenScaled: Retain}, {whenScaled: Delete}]
  spec/volumeClaimTemplates/0/spec/volumeMode: [Filesystem]
  spec/volumeClaimTemplates/0/spec/resources/requests/storage: [1Gi, 1024Mi]
---
apiVersion: v1
kind: Service
spec: {ports: [{name: a, port: 80}]}
_edits:
  spec/selector: [{}, {app: a}, {app: a, tier: b}]
  spec/type: ["", ClusterIP, NodePort]
  spec/sessionAffinity: [None, ClientIP]
  spec/publishNotReadyAddresses: [false, true]
  spec/ports/0/targetPort: [0, 80, 8080, http]
  spec/ports:
    - [{name: a, port: 80}]
    - [{name: a, port: 8080}]
    - [{name: a, port: 80, protocol: TCP}, {name: b, port: 80, protocol: UDP}]
    - [{name: b, port: 81}, {name: a, port: 80}]
---
apiVersion: v1
kind: ConfigMap
_edits:
  data: [{}, {a: a}, {a: "", b: b}]
  data/b: ["", b, "1"]
  binaryData: [{}, {c: YQ==}, {c: ""}]
  metadata/annotations: [{}, {note: a}, {note: b, example.com/other: a}]
  metadata/finalizers: [[], [example.com/a], [example.com/a, example.com/b], [example.com/b, example.com/a]]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec: {podSelector: {}}
_edits:
  spec/podSelector: [{}, {matchLabels: {}}, {matchLabels: {app: a}}]
  spec/policyTypes: [[], [Ingress], [Ingress, Egress]]
  spec/egress: [[], [{}], [{to: []}], [{ports: [{port: 53}]}], [{ports: [{port: 53, protocol: TCP}]}]]
  spec/ingress: [[], [{}], [{from: [{podSelector: {}}]}], [{from: [{podSelector: {}, namespaceSelector: {}}]}]]
---
apiVersion: table.example.com/v1
kind: Widget
spec: {note: a}
_edits:
  spec/size: [0, 1, 2]
  spec/memory: [1Gi, 1024Mi, 1, "1"]
  spec/settings: [{}, {a: a}, {a: "", b: b}]
  spec/selector: [{}, {a: a}, {a: a, b: b}]
  spec/tags: [[], [a], [a, b], [b, a]]
  spec/ports: [[], [{port: 1}], [{port: 1, protocol: TCP, open: false}], [{port: 1, protocol: UDP}, {port: 1}], [{port: 2}, {port: 1}]]
  spec/routes: [[], [{port: 1}], [{port: 1, protocol: TCP}], [{port: 1, protocol: UDP}], [{port: 1, open: false}]]
  spec/free: [{}, {a: {}}, {a: {b: 0}}, {a: []}, {a: [{b: 0}]}, {a: 9007199254740993}, {a: 9007199254740992}]
