name: A copy from before our own write does not hide a change back
kind: ConfigMap
steps:
  - {apply: {}}
  - {apply: {data: {mode: slow}}}
  # For a minute after a write, the library would use the reply to it instead of reading.
  - {apply: {}, copyFromStep: 1, hoursLater: 1}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776650832
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:51Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:51Z'}], name: config, namespace: case-d98fc228, resourceVersion: '192', uid: e559a042-f00d-47e3-b55e-9a3987e2ba58},
    data: {mode: fast}}
- now: 1798776651144
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:51Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:51Z'}], name: config, namespace: case-d98fc228, resourceVersion: '192', uid: e559a042-f00d-47e3-b55e-9a3987e2ba58},
    data: {mode: fast}}
  write: {metadata: {resourceVersion: '193'}, data: {mode: slow}}
- now: 1798780251219
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:51Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:51Z'}], name: config, namespace: case-d98fc228, resourceVersion: '192', uid: e559a042-f00d-47e3-b55e-9a3987e2ba58},
    data: {mode: fast}}
  read: {metadata: {resourceVersion: '193'}, data: {mode: slow}}
  write: {metadata: {resourceVersion: '194'}}
expected:
  asks: [read]
  decision: write
  reasons: ['CHANGED .data.mode, written by operator']
  patches: [{type: APPLY, checksVersion: false, content: {data: {mode: fast}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A copy from before our own write does not repeat that write
kind: ConfigMap
steps:
  - {apply: {}}
  - {apply: {data: {mode: slow}}}
  - {apply: {data: {mode: slow}}, copyFromStep: 1}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776627705
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:27Z'}], name: config, namespace: case-f51b8b9d, resourceVersion: '291', uid: d989b527-fad4-489b-a03f-a34cd248e699},
    data: {mode: fast}}
- now: 1798776627768
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:27Z'}], name: config, namespace: case-f51b8b9d, resourceVersion: '291', uid: d989b527-fad4-489b-a03f-a34cd248e699},
    data: {mode: fast}}
  write: {metadata: {resourceVersion: '292'}, data: {mode: slow}}
- now: 1798776627806
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:27Z'}], name: config, namespace: case-f51b8b9d, resourceVersion: '291', uid: d989b527-fad4-489b-a03f-a34cd248e699},
    data: {mode: fast}}
  read: {metadata: {resourceVersion: '292'}, data: {mode: slow}}
expected:
  asks: [read]
  decision: quiet
---
name: A copy without managedFields is read again
kind: ConfigMap
steps:
  - {apply: {data: {extra: x}}}
  - {restart: true}
  - {apply: {}, copyPatch: {metadata: {managedFields: null}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776627920
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:27Z', name: config, namespace: case-c7eb50a0,
      resourceVersion: '294', uid: 4615010c-77d7-4f17-9448-412765144019}, data: {extra: x, mode: fast}}
  read: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:extra': {},
              'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:27Z'}]}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:27Z'}], resourceVersion: '295'}, data: {
      extra: null}}
expected:
  asks: [read]
  decision: write
  reasons: ['REMOVED .data.extra, written by operator']
  patches: [{type: APPLY, checksVersion: false, content: {data: {mode: fast}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A copy that lacks a field which we own is read again, and not repaired
kind: ConfigMap
steps:
  - {apply: {}}
  - {restart: true}
  - {apply: {}, copyPatch: {data: null}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776628110
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:28Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:28Z'}], name: config, namespace: case-b60f4915, resourceVersion: '297', uid: 33a6c486-2302-4e2e-84ac-c39c9f524e73}}
  read: {data: {mode: fast}}
expected:
  asks: [read]
  decision: quiet
---
name: A copy without a uid is read again
kind: ConfigMap
steps:
  - {apply: {}}
  - {apply: {}, copyPatch: {metadata: {uid: null, creationTimestamp: null}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776628173
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:28Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:28Z'}], name: config, namespace: case-8c78cdb9, resourceVersion: '299', uid: bf64b0ca-5a5a-4b47-b248-8e0fdb5ddf2a},
    data: {mode: fast}}
- now: 1798776628244
  live: {apiVersion: v1, kind: ConfigMap, metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {
            'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:28Z'}], name: config,
      namespace: case-8c78cdb9, resourceVersion: '299'}, data: {mode: fast}}
  read: {metadata: {creationTimestamp: '2027-01-01T04:10:28Z', uid: bf64b0ca-5a5a-4b47-b248-8e0fdb5ddf2a}}
expected:
  asks: [read]
  decision: quiet
---
name: A finalizer is not added to a later object of the same name
kind: ConfigMap
steps:
  - {by: user, create: {}}
  - {by: user, delete: true}
  - {by: user, create: {}}
  - {apply: {}}
  - {addFinalizer: example.com/cleanup, copyFromStep: 1}
result: gone
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776628345
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:28Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:28Z'}], name: config, namespace: case-e092b46e, resourceVersion: '303', uid: cb094f2c-89b5-4f4a-8bb5-ebec879a09a6},
    data: {mode: fast}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {},
              'f:mode': {}}}, manager: user, operation: Update, time: '2027-01-01T04:10:28Z'}], resourceVersion: '304'}}
- now: 1798776628400
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:28Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:28Z'}], name: config, namespace: case-e092b46e, resourceVersion: '301', uid: c50c376f-099b-49e6-8e71-718d753c05da},
    data: {mode: fast}}
  read: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {},
              'f:mode': {}}}, manager: user, operation: Update, time: '2027-01-01T04:10:28Z'}], resourceVersion: '304',
      uid: cb094f2c-89b5-4f4a-8bb5-ebec879a09a6}}
expected:
  asks: [read]
  decision: gone
---
name: The receipt of our write vouches for a reduced copy of the same version, with no read
kind: ConfigMap
steps:
  - {apply: {}}
  - {apply: {}, copyPatch: {data: null, metadata: {managedFields: null}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776674694
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:11:14Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:11:14Z'}], name: config, namespace: case-af28d5ca, resourceVersion: '192', uid: 28f340a5-c53a-4eed-85e9-6897afdb14a1},
    data: {mode: fast}}
- now: 1798776674910
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:11:14Z', name: config, namespace: case-af28d5ca,
      resourceVersion: '192', uid: 28f340a5-c53a-4eed-85e9-6897afdb14a1}}
expected:
  decision: quiet
---
name: A receipt expires after six hours
kind: ConfigMap
steps:
  - {apply: {}}
  - {apply: {}, copyPatch: {data: null, metadata: {managedFields: null}}, hoursLater: 7}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776674977
  live: null
  read: null
  write: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:11:15Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:11:15Z'}], name: config, namespace: case-e86dc65a, resourceVersion: '194', uid: b7580ab7-831a-4633-80ef-c8627f6613f7},
    data: {mode: fast}}
- now: 1798801875032
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:11:15Z', name: config, namespace: case-e86dc65a,
      resourceVersion: '194', uid: b7580ab7-831a-4633-80ef-c8627f6613f7}}
  read: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:11:15Z'}]}, data: {mode: fast}}
expected:
  asks: [read]
  decision: quiet
