name: A rival's edit of our field is repaired
kind: ConfigMap
steps:
  - {apply: {}}
  - {by: kubectl, patch: {data: {mode: slow}}}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776625800
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:25Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}], name: config, namespace: case-a551b5ec, resourceVersion: '248', uid: 05066a1a-0bc4-422d-8ab7-c12626dbedcb},
    data: {mode: fast}}
- now: 1798776625836
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:25Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: kubectl, operation: Update,
          time: '2027-01-01T04:10:25Z'}], name: config, namespace: case-a551b5ec, resourceVersion: '249', uid: 05066a1a-0bc4-422d-8ab7-c12626dbedcb},
    data: {mode: slow}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:25Z'}], resourceVersion: '250'}, data: {
      mode: fast}}
expected:
  decision: write
  reasons: ['CHANGED .data.mode, written by kubectl, a repair']
  patches: [{type: APPLY, checksVersion: true, content: {data: {mode: fast}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A field that a rival removed is put back
kind: ConfigMap
steps:
  - {apply: {data: {extra: x}}}
  - {by: kubectl, patch: {data: {extra: null}}}
  - {restart: true}
  - {apply: {data: {extra: x}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776626011
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:25Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:25Z'}], name: config, namespace: case-88bda365, resourceVersion: '253', uid: 193e6f2f-b740-4dda-bc58-5e135c082072},
    data: {mode: fast}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:extra': {},
              'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:26Z'}], resourceVersion: '254'},
    data: {extra: x}}
expected:
  decision: write
  reasons: [ADDED .data.extra]
  patches: [{type: APPLY, checksVersion: true, content: {data: {mode: fast, extra: x}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A key that another writer added is no drift
kind: ConfigMap
steps:
  - {apply: {}}
  - {by: kubectl, patch: {data: {debug: 'on'}}}
  - {apply: {}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776626133
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:26Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:26Z'}], name: config, namespace: case-263bf0e9, resourceVersion: '256', uid: 5d12c48d-2123-46b5-863b-09817a406f55},
    data: {mode: fast}}
- now: 1798776626201
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:26Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:26Z'}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:debug': {}}},
          manager: kubectl, operation: Update, time: '2027-01-01T04:10:26Z'}], name: config, namespace: case-263bf0e9,
      resourceVersion: '257', uid: 5d12c48d-2123-46b5-863b-09817a406f55}, data: {debug: 'on', mode: fast}}
expected:
  decision: quiet
---
name: With leaveToOthers, a write keeps the other writer's value
kind: ConfigMap
options: {leaveToOthers: [.data.mode]}
steps:
  - {apply: {}}
  - {by: tuner, patch: {data: {mode: slow}}}
  - {restart: true}
  - {apply: {data: {extra: x}}}
result: updated
plainApplyWouldChange: [.data.mode]
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776626375
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:26Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: tuner, operation: Update,
          time: '2027-01-01T04:10:26Z'}], name: config, namespace: case-6eeb4cb0, resourceVersion: '260', uid: 796d0be3-6d75-4d6b-9f0d-e3d372073e05},
    data: {mode: slow}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:extra': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:26Z'}, {apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: tuner, operation: Update, time: '2027-01-01T04:10:26Z'}],
      resourceVersion: '261'}, data: {extra: x}}
expected:
  decision: write
  reasons: [ADDED .data.extra]
  patches: [{type: APPLY, checksVersion: true, content: {data: {extra: x}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: With adoptFrom, what the earlier manager wrote and desired lacks is removed
kind: ConfigMap
options: {adoptFrom: [old]}
steps:
  - {by: old, create: {data: {extra: x}}}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776626517
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:26Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:extra': {}, 'f:mode': {}}}, manager: old,
          operation: Update, time: '2027-01-01T04:10:26Z'}], name: config, namespace: case-82b9f988, resourceVersion: '263',
      uid: 842b1522-9941-4dd0-91d4-262f47ec0fe5}, data: {extra: x, mode: fast}}
  read: {}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:26Z'}], resourceVersion: '265'}, data: {
      extra: null}}
expected:
  asks: [read]
  decision: write
  reasons: ['REMOVED .data.extra, written by old, a repair', 'CLAIMED .metadata.managedFields, written by old, a
      repair']
  patches: [{type: JSON, checksVersion: true, content: [{op: replace, path: /metadata/managedFields, value: [{manager: operator,
              operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:extra': {},
                  'f:mode': {}}}}]}]}, {type: APPLY, checksVersion: false, content: {data: {mode: fast}}}]
  takesOverFrom: [old]
  takeoverRemoves: [.data.extra]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: With adoptDesiredFrom, what the earlier manager wrote and desired lacks stays
kind: ConfigMap
options: {adoptDesiredFrom: [old]}
steps:
  - {by: old, create: {data: {extra: x}}}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776626676
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:26Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:extra': {}, 'f:mode': {}}}, manager: old,
          operation: Update, time: '2027-01-01T04:10:26Z'}], name: config, namespace: case-7476852a, resourceVersion: '267',
      uid: 8d3bd000-aa60-4b26-88ae-8041ca08c67f}, data: {extra: x, mode: fast}}
  read: {}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:extra': {}}},
          manager: old, operation: Update, time: '2027-01-01T04:10:26Z'}], resourceVersion: '269'}}
expected:
  asks: [read]
  decision: write
  reasons: ['CLAIMED .metadata.managedFields, written by old, a repair']
  patches: [{type: JSON, checksVersion: true, content: [{op: replace, path: /metadata/managedFields, value: [{manager: operator,
              operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}}},
            {manager: old, operation: Update, apiVersion: v1, time: '2027-01-01T04:10:26Z', fieldsType: FieldsV1,
              fieldsV1: {'f:data': {'f:extra': {}}}}]}]}, {type: APPLY, checksVersion: false, content: {data: {
          mode: fast}}}]
  takesOverFrom: [old]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Taking over a workload keeps its pod template
kind: Deployment
options: {adoptFrom: [old]}
steps:
  - {by: old, create: {}}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776626848
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:26Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:progressDeadlineSeconds': {},
              'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {
                  .: {}, 'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {
                  'f:labels': {.: {}, 'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {},
                      'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {},
                      'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {},
                  'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: old, operation: Update,
          time: '2027-01-01T04:10:26Z'}], name: web, namespace: case-33234379, resourceVersion: '271', uid: d453d84a-bd7f-4341-9ea9-029432ac143b},
    spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  read: {}
  write: {metadata: {managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {
                      .: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:26Z'}],
      resourceVersion: '273'}}
expected:
  asks: [read]
  decision: write
  reasons: ['RELEASED .spec.template.spec.containers[name=app].imagePullPolicy, written by old, a repair', 'RELEASED
      .spec.template.spec.containers[name=app].resources, written by old, a repair', 'RELEASED .spec.template.spec.containers[name=app].terminationMessagePath,
      written by old, a repair', 'RELEASED .spec.template.spec.containers[name=app].terminationMessagePolicy, written
      by old, a repair', 'RELEASED .spec.template.spec.dnsPolicy, written by old, a repair', 'RELEASED .spec.template.spec.restartPolicy,
      written by old, a repair', 'RELEASED .spec.template.spec.schedulerName, written by old, a repair', 'RELEASED
      .spec.template.spec.securityContext, written by old, a repair', 'RELEASED .spec.template.spec.terminationGracePeriodSeconds,
      written by old, a repair', 'RELEASED .spec.progressDeadlineSeconds, written by old, a repair', 'RELEASED .spec.replicas,
      written by old, a repair', 'RELEASED .spec.revisionHistoryLimit, written by old, a repair', 'RELEASED .spec.strategy,
      written by old, a repair', 'CLAIMED .metadata.managedFields, written by old, a repair']
  patches: [{type: JSON, checksVersion: true, content: [{op: replace, path: /metadata/managedFields, value: [{manager: operator,
              operation: Apply, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:progressDeadlineSeconds': {},
                  'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {
                      .: {}, 'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {
                      'f:labels': {.: {}, 'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                          'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {},
                          'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {},
                      'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}}]}]}, {type: APPLY, checksVersion: true,
      content: {spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [
                {image: 'app:1', name: app}]}}}}}]
  takesOverFrom: [old]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Before a takeover, missing managedFields are restored by an empty apply
kind: ConfigMap
options: {adoptFrom: [before-first-apply]}
steps:
  - {by: old, create: {data: {extra: x}}}
  - {by: old, patch: {metadata: {managedFields: [{}]}}}
  - {apply: {}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776627077
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', name: config, namespace: case-7bb8ef04,
      resourceVersion: '276', uid: 70e513a2-ca5a-4c05-9ae6-a518428e31b6}, data: {extra: x, mode: fast}}
  read: {}
  managedFields: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {},
              'f:extra': {}, 'f:mode': {}}}, manager: before-first-apply, operation: Update, time: '2027-01-01T04:10:27Z'}]}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:27Z'}], resourceVersion: '279'}, data: {
      extra: null}}
expected:
  asks: [read, managedFields]
  decision: write
  reasons: ['REMOVED .data.extra, written by before-first-apply, a repair', 'CLAIMED .metadata.managedFields, written
      by before-first-apply, a repair']
  patches: [{type: JSON, checksVersion: true, content: [{op: replace, path: /metadata/managedFields, value: [{manager: operator,
              operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:extra': {},
                  'f:mode': {}}}}]}]}, {type: APPLY, checksVersion: false, content: {data: {mode: fast}}}]
  takesOverFrom: [before-first-apply]
  takeoverRemoves: [.data.extra]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: With failOnConflict, another manager's field that is in the way is refused
kind: Deployment
options: {failOnConflict: true}
steps:
  - {by: old, create: {}}
  - {apply: {spec: {strategy: {type: Recreate}}}}
result: refused
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776627240
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:progressDeadlineSeconds': {},
              'f:replicas': {}, 'f:revisionHistoryLimit': {}, 'f:selector': {}, 'f:strategy': {'f:rollingUpdate': {
                  .: {}, 'f:maxSurge': {}, 'f:maxUnavailable': {}}, 'f:type': {}}, 'f:template': {'f:metadata': {
                  'f:labels': {.: {}, 'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {},
                      'f:imagePullPolicy': {}, 'f:name': {}, 'f:resources': {}, 'f:terminationMessagePath': {},
                      'f:terminationMessagePolicy': {}}}, 'f:dnsPolicy': {}, 'f:restartPolicy': {}, 'f:schedulerName': {},
                  'f:securityContext': {}, 'f:terminationGracePeriodSeconds': {}}}}}, manager: old, operation: Update,
          time: '2027-01-01T04:10:27Z'}], name: web, namespace: case-fa79dbd1, resourceVersion: '281', uid: 59c5165b-0936-4693-83a5-8ad2a1752f46},
    spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  read: {}
expected:
  asks: [read]
  decision: refuse, conflict at [.spec.strategy.rollingUpdate] with [old]
---
name: An object that another owner controls is refused
kind: ConfigMap
steps:
  - {by: other, create: {metadata: {ownerReferences: [{apiVersion: v1, kind: Service, name: theirs, uid: uid-1, controller: true}]}}}
  - {apply: {metadata: {ownerReferences: [{apiVersion: v1, kind: Service, name: ours, uid: uid-2, controller: true}]}}}
result: refused
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776627353
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {'f:ownerReferences': {
                .: {}, 'k:{"uid":"uid-1"}': {}}}}, manager: other, operation: Update, time: '2027-01-01T04:10:27Z'}],
      name: config, namespace: case-9ce53aef, ownerReferences: [{apiVersion: v1, kind: Service, controller: true,
          name: theirs, uid: uid-1}], resourceVersion: '283', uid: dc2e215f-6ff9-495f-b105-59c5ec7578cd}, data: {
      mode: fast}}
  read: {}
expected:
  asks: [read]
  decision: refuse, not a child of Service ours, its controller is Service theirs
---
name: A user's object that only has the name of our child is refused
kind: ConfigMap
steps:
  - {by: user, create: {}}
  - {apply: {metadata: {ownerReferences: [{apiVersion: v1, kind: Service, name: ours, uid: uid-2, controller: true}]}}}
result: refused
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776627444
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:27Z'}], name: config, namespace: case-38dc79ed, resourceVersion: '285', uid: 9fdb46d8-e0cd-4d56-a9e3-fd9119913eba},
    data: {mode: fast}}
  read: {}
expected:
  asks: [read]
  decision: refuse, not a child of Service ours, its controller is null
