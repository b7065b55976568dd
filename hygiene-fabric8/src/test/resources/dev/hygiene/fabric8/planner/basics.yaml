name: A missing object is created
kind: ConfigMap
steps:
  - {apply: {}}
result: created
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776621656
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:21Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:21Z'}], name: config, namespace: case-354a021a, resourceVersion: '192', uid: a819f386-4c89-4d0b-a548-5761e3fbe51f},
    data: {mode: fast}}
expected:
  asks: [read]
  decision: write
  patches: [{type: APPLY, checksVersion: true, content: {data: {mode: fast}}}]
  outcome: CREATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: The server's defaults are no drift
kind: Deployment
steps:
  - {apply: {}}
  - {restart: true}
  - {apply: {}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776622911
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:22Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:22Z'}],
      name: web, namespace: case-9c2b57e2, resourceVersion: '196', uid: bddd4573-0cc4-4a3a-9037-6c80d19912cd}, spec: {
      progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
expected:
  decision: quiet
---
name: A quantity that the server spells differently is no drift
kind: Deployment
steps:
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', resources: {limits: {cpu: 1000m, memory: 1024Mi}}}]}}}}}
  - {restart: true}
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', resources: {limits: {cpu: 1000m, memory: 1024Mi}}}]}}}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776623121
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:23Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}, 'f:memory': {}}}}}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:23Z'}], name: web, namespace: case-3e29827c,
      resourceVersion: '198', uid: b8a0ca2d-1a10-4462-bb16-da0fd3ea4be8}, spec: {progressDeadlineSeconds: 600, replicas: 1,
      revisionHistoryLimit: 10, selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%},
        type: RollingUpdate}, template: {metadata: {labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent,
              name: app, resources: {limits: {cpu: '1', memory: 1Gi}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}, status: {}}
expected:
  decision: quiet
---
name: A generic object of a built-in kind follows the built-in rules
kind: Deployment
generic: true
steps:
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', stdin: false, resources: {limits: {cpu: 1000m}}}]}}}}}
  - {restart: true}
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', stdin: false, resources: {limits: {cpu: 1000m}}}]}}}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776623309
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:23Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}, 'f:stdin': {}}}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:23Z'}], name: web, namespace: case-8213eec7,
      resourceVersion: '200', uid: 71dab250-ab2b-4528-a728-bc9c70335c6e}, spec: {replicas: 1, selector: {matchLabels: {
          app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1',
              resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File,
              imagePullPolicy: IfNotPresent}], restartPolicy: Always, terminationGracePeriodSeconds: 30, dnsPolicy: ClusterFirst,
          securityContext: {}, schedulerName: default-scheduler}}, strategy: {type: RollingUpdate, rollingUpdate: {
          maxUnavailable: 25%, maxSurge: 25%}}, revisionHistoryLimit: 10, progressDeadlineSeconds: 600}, status: {}}
expected:
  decision: quiet
---
name: A changed value is written
kind: ConfigMap
steps:
  - {apply: {}}
  - {apply: {data: {mode: slow}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776623359
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:23Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:23Z'}], name: config, namespace: case-4cf97d1b, resourceVersion: '202', uid: 16ad9a83-f2e8-45f8-b23b-fd61606b684b},
    data: {mode: fast}}
- now: 1798776623420
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:23Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:23Z'}], name: config, namespace: case-4cf97d1b, resourceVersion: '202', uid: 16ad9a83-f2e8-45f8-b23b-fd61606b684b},
    data: {mode: fast}}
  write: {metadata: {resourceVersion: '203'}, data: {mode: slow}}
expected:
  decision: write
  reasons: ['CHANGED .data.mode, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {data: {mode: slow}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A field that desired drops is removed
kind: ConfigMap
steps:
  - {apply: {data: {extra: x}}}
  - {restart: true}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776623674
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:23Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:extra': {}, 'f:mode': {}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:23Z'}], name: config, namespace: case-8a6351c0, resourceVersion: '205',
      uid: 3e0d1a14-ad7d-4e58-b403-5dc00903c99f}, data: {extra: x, mode: fast}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:23Z'}], resourceVersion: '206'}, data: {
      extra: null}}
expected:
  decision: write
  reasons: ['REMOVED .data.extra, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {data: {mode: fast}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A new image rolls the pods
kind: Deployment
steps:
  - {apply: {}}
  - {restart: true}
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776623868
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:23Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:23Z'}],
      name: web, namespace: case-f6b0414b, resourceVersion: '208', uid: d22a3e4a-ed91-440e-bacc-430a26df59b4}, spec: {
      progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  write: {metadata: {generation: 2, resourceVersion: '209'}, spec: {template: {spec: {containers: [{image: 'app:2',
              imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}]}}}}
expected:
  asks: [permitToRoll]
  decision: write
  reasons: ['CHANGED .spec.template.spec.containers[name=app].image, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}}, spec: {containers: [{image: 'app:2', name: app}]}}}}}]
  restart: {reasons: ['pod template changed at .spec.template.spec.containers[name=app].image']}
  outcome: UPDATED
  restarted: {reasons: ['pod template changed at .spec.template.spec.containers[name=app].image']}
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A default that no longer fits is removed with the change
kind: Deployment
steps:
  - {by: old, create: {}}
  - {apply: {spec: {strategy: {type: Recreate}}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624084
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:progressDeadlineSeconds': {},
              'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {
                  .: {}, 'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {
                  'f:labels': {.: {}, 'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {},
                      'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {},
                      'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {},
                  'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: old, operation: Update,
          time: '2027-01-01T04:10:24Z'}], name: web, namespace: case-41cd80e, resourceVersion: '211', uid: f532b5a6-1c77-4226-9144-af5b2d462f48},
    spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  read: {}
  write: {metadata: {generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:selector': {}, 'f:strategy': {'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:24Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {},
              'f:template': {'f:metadata': {'f:labels': {.: {}, 'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {
                      .: {}, 'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {},
                      'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {},
                  'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: old, operation: Update,
          time: '2027-01-01T04:10:24Z'}], resourceVersion: '213'}, spec: {strategy: {rollingUpdate: null, type: Recreate}}}
expected:
  asks: [read]
  decision: write
  reasons: ['CLAIMED .spec.selector, written by old, a repair', 'CHANGED .spec.strategy.type, written by old, a
      repair', 'RELEASED .spec.strategy.rollingUpdate, written by old, a repair', 'CLAIMED .spec.template.metadata.labels.app,
      written by old, a repair', 'CLAIMED .spec.template.spec.containers[name=app].image, written by old, a repair',
    'CLAIMED .spec.template.spec.containers[name=app].name, written by old, a repair']
  patches: [{type: JSON, checksVersion: true, content: [{op: replace, path: /metadata/managedFields, value: [{manager: operator,
              operation: Apply, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:strategy': {
                    'f:rollingUpdate': {}}}}}, {manager: old, operation: Update, apiVersion: apps/v1, time: '2027-01-01T04:10:24Z',
              fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:progressDeadlineSeconds': {}, 'f:replicas': {}, 'f:revisionHistoryLimit': {},
                  'f:selector': {}, 'f:strategy': {'f:type': {}}, 'f:template': {'f:metadata': {'f:labels': {.: {},
                        'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:imagePullPolicy': {},
                          'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {}, 'f:terminationMessagePolicy': {}}},
                      'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {}, 'f:securityContext': {},
                      'f:terminationGracePeriodSeconds': {}}}}}}]}]}, {type: APPLY, checksVersion: true, content: {
        spec: {selector: {matchLabels: {app: web}}, strategy: {type: Recreate}, template: {metadata: {labels: {
                app: web}}, spec: {containers: [{image: 'app:1', name: app}]}}}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A Secret's stringData is compared with its stored data
kind: Secret
steps:
  - {apply: {stringData: {user: a}}}
  - {restart: true}
  - {apply: {stringData: {user: a}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624302
  live: {apiVersion: v1, kind: Secret, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', managedFields: [{apiVersion: v1,
          fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:user': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:24Z'}],
      name: login, namespace: case-d23c40a0, resourceVersion: '215', uid: 4fbfe9c0-4be4-4686-b52a-2eb6950e6989},
    data: {user: YQ==}, type: Opaque}
expected:
  decision: quiet
---
name: A new GitOps stamp alone is not written
kind: ConfigMap
steps:
  - {apply: {metadata: {labels: {kustomize.toolkit.fluxcd.io/checksum: a}}}}
  - {apply: {metadata: {labels: {kustomize.toolkit.fluxcd.io/checksum: b}}}}
result: quiet
plainApplyWouldChange: [.metadata.labels]
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624335
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', labels: {kustomize.toolkit.fluxcd.io/checksum: a},
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {
              'f:labels': {'f:kustomize.toolkit.fluxcd.io/checksum': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:24Z'}], name: config, namespace: case-e3d766d7, resourceVersion: '217', uid: 7be56462-5e76-4aec-abbb-b760ecd1663e},
    data: {mode: fast}}
- now: 1798776624390
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', labels: {kustomize.toolkit.fluxcd.io/checksum: a},
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {
              'f:labels': {'f:kustomize.toolkit.fluxcd.io/checksum': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:24Z'}], name: config, namespace: case-e3d766d7, resourceVersion: '217', uid: 7be56462-5e76-4aec-abbb-b760ecd1663e},
    data: {mode: fast}}
expected:
  decision: quiet
---
name: Scaling keeps the stored stamp in the pod template
kind: Deployment
steps:
  - {apply: {spec: {template: {metadata: {labels: {kustomize.toolkit.fluxcd.io/checksum: a}}}}}}
  - {restart: true}
  - {apply: {spec: {replicas: 3, template: {metadata: {labels: {kustomize.toolkit.fluxcd.io/checksum: b}}}}}}
result: updated
plainApplyWouldChange: [.spec.template.metadata.labels]
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776624480
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:24Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}, 'f:kustomize.toolkit.fluxcd.io/checksum': {}}}, 'f:spec': {
                  'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:24Z'}], name: web, namespace: case-1a68923f, resourceVersion: '219',
      uid: 59079880-8a42-4f3b-868b-75ccdadd40d1}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {labels: {app: web, kustomize.toolkit.fluxcd.io/checksum: a}}, spec: {containers: [{
              image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}, status: {}}
  write: {metadata: {generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:replicas': {}, 'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}, 'f:kustomize.toolkit.fluxcd.io/checksum': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:24Z'}], resourceVersion: '220'}, spec: {replicas: 3}}
expected:
  decision: write
  reasons: [CHANGED .spec.replicas]
  patches: [{type: APPLY, checksVersion: true, content: {spec: {replicas: 3, selector: {matchLabels: {app: web}},
          template: {metadata: {labels: {app: web, kustomize.toolkit.fluxcd.io/checksum: a}}, spec: {containers: [
                {image: 'app:1', name: app}]}}}}}]
  warnings: 1
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
