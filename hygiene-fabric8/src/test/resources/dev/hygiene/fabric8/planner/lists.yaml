name: Another writer's item in a keyed list is no drift
kind: Service
steps:
  - {apply: {}}
  - {by: mesh, patch: {spec: {ports: [{name: metrics, port: 9090}]}}}
  - {restart: true}
  - {apply: {}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624674
  live: {apiVersion: v1, kind: Service, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', managedFields: [{
          apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:ports': {'k:{"port":80,"protocol":"TCP"}': {
                  .: {}, 'f:name': {}, 'f:port': {}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:24Z'},
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:ports': {'k:{"port":9090,"protocol":"TCP"}': {
                  .: {}, 'f:name': {}, 'f:port': {}, 'f:protocol': {}, 'f:targetPort': {}}}}}, manager: mesh, operation: Update,
          time: '2027-01-01T04:10:24Z'}], name: web, namespace: case-bee92eb1, resourceVersion: '224', uid: 00c69d45-865a-4ce4-a8b0-f8034cc2d688},
    spec: {clusterIP: 10.96.220.62, clusterIPs: [10.96.220.62], internalTrafficPolicy: Cluster, ipFamilies: [IPv4],
      ipFamilyPolicy: SingleStack, ports: [{name: metrics, port: 9090, protocol: TCP, targetPort: 9090}, {name: http,
          port: 80, protocol: TCP, targetPort: 80}], sessionAffinity: None, type: ClusterIP}, status: {loadBalancer: {}}}
expected:
  decision: quiet
---
name: An item that desired drops from a keyed list is removed
kind: Service
steps:
  - {apply: {spec: {ports: [{name: http, port: 80}, {name: https, port: 443}]}}}
  - {restart: true}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624767
  live: {apiVersion: v1, kind: Service, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', managedFields: [{
          apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:ports': {'k:{"port":80,"protocol":"TCP"}': {
                  .: {}, 'f:name': {}, 'f:port': {}}, 'k:{"port":443,"protocol":"TCP"}': {.: {}, 'f:name': {}, 'f:port': {}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:24Z'}], name: web, namespace: case-1e7c93d6,
      resourceVersion: '227', uid: 8dff2487-6367-4bb2-ba95-740c05fc5aa4}, spec: {clusterIP: 10.96.71.130, clusterIPs: [
        10.96.71.130], internalTrafficPolicy: Cluster, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, ports: [
        {name: http, port: 80, protocol: TCP, targetPort: 80}, {name: https, port: 443, protocol: TCP, targetPort: 443}],
      sessionAffinity: None, type: ClusterIP}, status: {loadBalancer: {}}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:ports': {'k:{"port":80,"protocol":"TCP"}': {
                  .: {}, 'f:name': {}, 'f:port': {}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:24Z'}],
      resourceVersion: '228'}, spec: {ports: [{name: http, port: 80, protocol: TCP, targetPort: 80}]}}
expected:
  decision: write
  reasons: ['REMOVED .spec.ports[port=443,protocol=TCP], written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {ports: [{name: http, port: 80}]}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Another order of environment variables is a change
kind: Deployment
steps:
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', env: [{name: A, value: a}, {name: B, value: b}]}]}}}}}
  - {restart: true}
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', env: [{name: B, value: b}, {name: A, value: a}]}]}}}}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624964
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:env': {'k:{"name":"A"}': {.: {}, 'f:name': {}, 'f:value': {}}, 'k:{"name":"B"}': {.: {},
                          'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:24Z'}], name: web, namespace: case-3e44d9f5, resourceVersion: '230', uid: 71ebf127-b687-4126-a75f-1e58d1f7fd5d},
    spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{env: [{name: A, value: a}, {name: B, value: b}], image: 'app:1',
              imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}, status: {}}
  write: {metadata: {generation: 2, resourceVersion: '231'}, spec: {template: {spec: {containers: [{env: [{name: B,
                  value: b}, {name: A, value: a}], image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}]}}}}
expected:
  asks: [permitToRoll]
  decision: write
  reasons: ['REORDERED .spec.template.spec.containers[name=app].env, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}}, spec: {containers: [{env: [{name: B, value: b}, {name: A, value: a}],
                  image: 'app:1', name: app}]}}}}}]
  restart: {reasons: ['pod template changed at .spec.template.spec.containers[name=app].env']}
  outcome: UPDATED
  restarted: {reasons: ['pod template changed at .spec.template.spec.containers[name=app].env']}
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: With ignoreOrder, another order is no change
kind: Deployment
options: {ignoreOrder: ['.spec.template.spec.containers[*].env']}
steps:
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', env: [{name: A, value: a}, {name: B, value: b}]}]}}}}}
  - {restart: true}
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', env: [{name: B, value: b}, {name: A, value: a}]}]}}}}}
result: quiet
plainApplyWouldChange: ['.spec.template.spec.containers[0].env']
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776625291
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:25Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:env': {'k:{"name":"A"}': {.: {}, 'f:name': {}, 'f:value': {}}, 'k:{"name":"B"}': {.: {},
                          'f:name': {}, 'f:value': {}}}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}], name: web, namespace: case-79213d1e, resourceVersion: '233', uid: b8db61bc-7898-4e5e-b2b2-2401f0315488},
    spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{env: [{name: A, value: a}, {name: B, value: b}], image: 'app:1',
              imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}, status: {}}
expected:
  decision: quiet
---
name: Another writer's item in an atomic list is removed
kind: Role
steps:
  - {apply: {rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}}
  - {by: kubectl, patch: {rules: [{apiGroups: [''], resources: [pods], verbs: [get, delete]}]}}
  - {restart: true}
  - {apply: {rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776625434
  live: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {creationTimestamp: '2027-01-01T04:10:25Z',
      managedFields: [{apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {'f:rules': {}},
          manager: kubectl, operation: Update, time: '2027-01-01T04:10:25Z'}], name: reader, namespace: case-a9dd6298,
      resourceVersion: '236', uid: 9f6b1273-00fc-46d2-8b33-34aa4a04aed8}, rules: [{apiGroups: [''], resources: [
          pods], verbs: [get, delete]}]}
  write: {metadata: {managedFields: [{apiVersion: rbac.authorization.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:rules': {}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:25Z'}], resourceVersion: '237'},
    rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}
expected:
  decision: write
  reasons: ['CHANGED .rules[0].verbs, written by kubectl, a repair']
  patches: [{type: APPLY, checksVersion: true, content: {rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: With shareList, our item is replaced and theirs stays
kind: ServiceAccount
options: {shareList: [.imagePullSecrets]}
steps:
  - {apply: {imagePullSecrets: [{name: old}]}}
  - {by: platform, patch: {imagePullSecrets: [{name: old}, {name: theirs}]}}
  - {restart: true}
  - {apply: {imagePullSecrets: [{name: new}]}}
result: updated
plainApplyWouldChange: [.imagePullSecrets]
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776625621
  live: {apiVersion: v1, kind: ServiceAccount, metadata: {annotations: {hygiene.dev/shared-items-db03b13c: 'v1:{".imagePullSecrets":["0d0f93e4811a"]}'},
      creationTimestamp: '2027-01-01T04:10:25Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {
            'f:metadata': {'f:annotations': {'f:hygiene.dev/shared-items-db03b13c': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:imagePullSecrets': {}},
          manager: platform, operation: Update, time: '2027-01-01T04:10:25Z'}], name: app, namespace: case-f9f1a438,
      resourceVersion: '240', uid: 684c4b98-cfa6-4953-aa26-b24a9145c17c}, imagePullSecrets: [{name: old}, {name: theirs}]}
  write: {metadata: {annotations: {hygiene.dev/shared-items-db03b13c: 'v1:{".imagePullSecrets":["87403b653f41"]}'},
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:imagePullSecrets': {}, 'f:metadata': {
              'f:annotations': {'f:hygiene.dev/shared-items-db03b13c': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}], resourceVersion: '241'}, imagePullSecrets: [{name: new}, {name: theirs}]}
expected:
  decision: write
  reasons: ['CHANGED .imagePullSecrets[0].name, written by platform, a repair']
  patches: [{type: APPLY, checksVersion: true, content: {imagePullSecrets: [{name: new}, {name: theirs}], metadata: {
          annotations: {hygiene.dev/shared-items-db03b13c: 'v1:{".imagePullSecrets":["87403b653f41"]}'}}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: With exclusive, a key that another writer added is removed
kind: ConfigMap
options: {exclusive: [.data]}
steps:
  - {apply: {}}
  - {by: kubectl, patch: {data: {debug: 'on'}}}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776625696
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:25Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}], name: config, namespace: case-73703659, resourceVersion: '243', uid: 6e484bfc-508b-4d8f-8ea4-985572754ef0},
    data: {mode: fast}}
- now: 1798776625731
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:25Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:debug': {}}},
          manager: kubectl, operation: Update, time: '2027-01-01T04:10:25Z'}], name: config, namespace: case-73703659,
      resourceVersion: '244', uid: 6e484bfc-508b-4d8f-8ea4-985572754ef0}, data: {debug: 'on', mode: fast}}
  read: {}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:25Z'}], resourceVersion: '246'}, data: {
      debug: null}}
expected:
  asks: [read]
  decision: write
  reasons: ['REMOVED .data.debug, written by kubectl, a repair']
  patches: [{type: JSON, checksVersion: true, content: [{op: replace, path: /metadata/managedFields, value: [{manager: operator,
              operation: Apply, apiVersion: v1, time: '2027-01-01T04:10:25Z', fieldsType: FieldsV1, fieldsV1: {
                'f:data': {'f:mode': {}, 'f:debug': {}}}}]}]}, {type: APPLY, checksVersion: true, content: {data: {
          mode: fast}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
