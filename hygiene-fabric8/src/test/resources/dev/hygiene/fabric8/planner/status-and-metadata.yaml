name: A status that is already stored is quiet
kind: Gadget
steps:
  - {by: user, create: {}}
  - {applyStatus: {phase: Ready}}
  - {restart: true}
  - {applyStatus: {phase: Ready}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776628658
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:28Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {
              'f:phase': {}}}, manager: operator, operation: Apply, subresource: status, time: '2027-01-01T04:10:28Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}},
          manager: user, operation: Update, time: '2027-01-01T04:10:28Z'}], name: one, namespace: case-18cdb987,
      resourceVersion: '310', uid: 84b5e156-1312-4f31-af13-cf67a3c537a4}, spec: {mode: safe, size: 1}, status: {
      phase: Ready}}
expected:
  decision: quiet
---
name: A field that the status drops is removed
kind: Gadget
steps:
  - {by: user, create: {}}
  - {applyStatus: {phase: Ready, note: x}}
  - {restart: true}
  - {applyStatus: {phase: Ready}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776628708
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:28Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {
              'f:note': {}, 'f:phase': {}}}, manager: operator, operation: Apply, subresource: status, time: '2027-01-01T04:10:28Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}},
          manager: user, operation: Update, time: '2027-01-01T04:10:28Z'}], name: one, namespace: case-84264591,
      resourceVersion: '313', uid: 396b18aa-0073-4027-bb79-6a2f90aaac51}, spec: {mode: safe, size: 1}, status: {
      note: x, phase: Ready}}
  write: {metadata: {managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {
              'f:phase': {}}}, manager: operator, operation: Apply, subresource: status, time: '2027-01-01T04:10:28Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}},
          manager: user, operation: Update, time: '2027-01-01T04:10:28Z'}], resourceVersion: '314'}, status: {note: null}}
expected:
  asks: [schema]
  decision: write
  reasons: ['REMOVED .status.note, written by operator']
  patches: [{type: APPLY, subresource: status, checksVersion: true, content: {status: {phase: Ready}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Another controller's condition is sent along with ours
kind: Gadget
steps:
  - {by: user, create: {}}
  - {by: them, patchStatus: {conditions: [{type: Backup, status: 'True'}]}}
  - {applyStatus: {conditions: [{type: Ready, status: 'True'}]}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798877301565
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-02T08:08:21Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {
              .: {}, 'f:conditions': {}}}, manager: them, operation: Update, subresource: status, time: '2027-01-02T08:08:21Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}},
          manager: user, operation: Update, time: '2027-01-02T08:08:21Z'}], name: one, namespace: case-50f162ec,
      resourceVersion: '193', uid: 0a720e2c-a4ce-4d14-b0a6-fdb5909432a7}, spec: {mode: safe, size: 1}, status: {
      conditions: [{status: 'True', type: Backup}]}}
  managedFields: {metadata: {annotations: {hygiene.dev/conditions-db03b13c: 'v1:Backup=theirs,Ready=ours'}, managedFields: [
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {
                .: {}, 'f:hygiene.dev/conditions-db03b13c': {}}}}, manager: operator, operation: Update, time: '2027-01-02T08:08:21Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:conditions': {}}},
          manager: them, operation: Update, subresource: status, time: '2027-01-02T08:08:21Z'}, {apiVersion: planner.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}}, manager: user, operation: Update,
          time: '2027-01-02T08:08:21Z'}]}}
  write: {metadata: {annotations: {hygiene.dev/conditions-db03b13c: 'v1:Backup=theirs,Ready=ours'}, managedFields: [
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:conditions': {}}},
          manager: operator, operation: Apply, subresource: status, time: '2027-01-02T08:08:21Z'}, {apiVersion: planner.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/conditions-db03b13c': {}}}},
          manager: operator, operation: Update, time: '2027-01-02T08:08:21Z'}, {apiVersion: planner.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:status': {}}, manager: them, operation: Update, subresource: status,
          time: '2027-01-02T08:08:21Z'}, {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}}, manager: user, operation: Update, time: '2027-01-02T08:08:21Z'}],
      resourceVersion: '195'}, status: {conditions: [{status: 'True', type: Backup}, {status: 'True', type: Ready}]}}
expected:
  asks: [managedFields]
  decision: write
  reasons: ['CHANGED .status.conditions, written by them, a repair']
  patches: [{type: APPLY, subresource: status, checksVersion: true, content: {status: {conditions: [{status: 'True',
              type: Backup}, {type: Ready, status: 'True'}]}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Another controller's field that was copied into our status is not claimed
kind: Gadget
steps:
  - {by: user, create: {}}
  - {by: them, patchStatus: {note: theirs}}
  - {applyStatus: {phase: Ready, note: theirs}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776628964
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:28Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {
              .: {}, 'f:note': {}}}, manager: them, operation: Update, subresource: status, time: '2027-01-01T04:10:28Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}},
          manager: user, operation: Update, time: '2027-01-01T04:10:28Z'}], name: one, namespace: case-765344df,
      resourceVersion: '321', uid: 5258ec89-fbb7-4509-9450-c066de3e213b}, spec: {mode: safe, size: 1}, status: {
      note: theirs}}
  write: {metadata: {managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {
              'f:phase': {}}}, manager: operator, operation: Apply, subresource: status, time: '2027-01-01T04:10:29Z'},
        {apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}, 'f:note': {}}},
          manager: them, operation: Update, subresource: status, time: '2027-01-01T04:10:28Z'}, {apiVersion: planner.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:mode': {}, 'f:size': {}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:28Z'}], resourceVersion: '322'}, status: {phase: Ready}}
expected:
  decision: write
  reasons: [ADDED .status.phase]
  patches: [{type: APPLY, subresource: status, checksVersion: true, content: {status: {phase: Ready}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A finalizer is added beside another controller's
kind: ConfigMap
steps:
  - {by: user, create: {metadata: {finalizers: [example.com/theirs]}}}
  - {addFinalizer: example.com/cleanup}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776629106
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:29Z', finalizers: [example.com/theirs],
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {
              'f:finalizers': {.: {}, 'v:"example.com/theirs"': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:10:29Z'}],
      name: config, namespace: case-dcc405c0, resourceVersion: '324', uid: 31ac9af4-05ae-47cb-9e2b-e5bd48837139},
    data: {mode: fast}}
  write: {metadata: {finalizers: [example.com/theirs, example.com/cleanup], managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:finalizers': {'v:"example.com/cleanup"': {}}}}, manager: operator, operation: Update,
          time: '2027-01-01T04:10:29Z'}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}},
            'f:metadata': {'f:finalizers': {.: {}, 'v:"example.com/theirs"': {}}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:29Z'}], resourceVersion: '325'}}
expected:
  decision: write
  reasons: ['ADDED .metadata.finalizers[1]']
  patches: [{type: JSON, checksVersion: true, content: [{op: test, path: /metadata/finalizers, value: [example.com/theirs]},
        {op: add, path: /metadata/finalizers, value: [example.com/theirs, example.com/cleanup]}]}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A finalizer that is there is not added again
kind: ConfigMap
steps:
  - {by: user, create: {metadata: {finalizers: [example.com/cleanup]}}}
  - {addFinalizer: example.com/cleanup}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776629230
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:29Z', finalizers: [example.com/cleanup],
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {
              'f:finalizers': {.: {}, 'v:"example.com/cleanup"': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:10:29Z'}],
      name: config, namespace: case-f24171c1, resourceVersion: '327', uid: e0b5717d-3ac1-4c0c-9f77-15cdab82cdc9},
    data: {mode: fast}}
expected:
  decision: quiet
---
name: Removing a finalizer keeps another controller's
kind: ConfigMap
steps:
  - {by: user, create: {metadata: {finalizers: [example.com/cleanup, example.com/theirs]}}}
  - {by: user, delete: true}
  - {removeFinalizer: example.com/cleanup}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776629296
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:29Z', deletionGracePeriodSeconds: 0,
      deletionTimestamp: '2027-01-01T04:10:29Z', finalizers: [example.com/cleanup, example.com/theirs], managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {'f:finalizers': {
                .: {}, 'v:"example.com/cleanup"': {}, 'v:"example.com/theirs"': {}}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:29Z'}], name: config, namespace: case-249b17a1, resourceVersion: '330', uid: cb57a1e6-6830-45eb-a57c-ae38a66aafc0},
    data: {mode: fast}}
  write: {metadata: {finalizers: [example.com/theirs], managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {
            'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {'f:finalizers': {.: {}, 'v:"example.com/theirs"': {}}}},
          manager: user, operation: Update, time: '2027-01-01T04:10:29Z'}], resourceVersion: '331'}}
expected:
  decision: write
  reasons: ['CHANGED .metadata.finalizers[0]', 'REMOVED .metadata.finalizers[1]']
  patches: [{type: JSON, checksVersion: true, content: [{op: test, path: /metadata/finalizers, value: [example.com/cleanup,
            example.com/theirs]}, {op: add, path: /metadata/finalizers, value: [example.com/theirs]}]}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Setting a label touches nothing else
kind: ConfigMap
steps:
  - {by: user, create: {metadata: {labels: {team: a}}}}
  - {labels: {tier: gold}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776629429
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:29Z', labels: {team: a},
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {
              'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:10:29Z'}],
      name: config, namespace: case-f76e237a, resourceVersion: '333', uid: 839b0d67-1f7e-4612-b16b-f71b2e467d02},
    data: {mode: fast}}
  write: {metadata: {labels: {tier: gold}, managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {
              'f:labels': {'f:tier': {}}}}, manager: operator, operation: Update, time: '2027-01-01T04:10:29Z'},
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}}, 'f:metadata': {'f:labels': {
                .: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:10:29Z'}], resourceVersion: '334'}}
expected:
  decision: write
  reasons: [ADDED .metadata.labels.tier]
  patches: [{type: MERGE, checksVersion: true, content: {metadata: {labels: {tier: gold}}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Removing a label touches nothing else
kind: ConfigMap
steps:
  - {by: user, create: {metadata: {labels: {team: a, tier: gold}}}}
  - {labels: {tier: null}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776629549
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:29Z', labels: {team: a,
        tier: gold}, managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {.: {}, 'f:mode': {}},
            'f:metadata': {'f:labels': {.: {}, 'f:team': {}, 'f:tier': {}}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:29Z'}], name: config, namespace: case-70787ae9, resourceVersion: '336', uid: 068e6939-9b39-459f-9eb0-525667dfa0a0},
    data: {mode: fast}}
  write: {metadata: {labels: {tier: null}, managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {
              .: {}, 'f:mode': {}}, 'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update,
          time: '2027-01-01T04:10:29Z'}], resourceVersion: '338'}}
expected:
  decision: write
  reasons: [REMOVED .metadata.labels.tier]
  patches: [{type: MERGE, checksVersion: true, content: {metadata: {labels: {tier: null}}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
