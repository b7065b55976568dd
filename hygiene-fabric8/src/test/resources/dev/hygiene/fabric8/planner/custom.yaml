name: The schema explains a default inside an atomic list
kind: Gadget
steps:
  - {apply: {spec: {routes: [{path: /a}]}}}
  - {restart: true}
  - {apply: {spec: {routes: [{path: /a}]}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776634777
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:34Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:routes': {}, 'f:size': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:34Z'}],
      name: one, namespace: case-6c1e8a92, resourceVersion: '383', uid: 98badc8e-67a8-4ceb-952d-fdeee0fb9762}, spec: {
      mode: safe, routes: [{path: /a, weight: 1}], size: 1}}
expected:
  asks: [schema]
  decision: quiet
---
name: A value that desired drops from an atomic list's item goes back to its default
kind: Gadget
steps:
  - {apply: {spec: {routes: [{path: /a, weight: 5}]}}}
  - {restart: true}
  - {apply: {spec: {routes: [{path: /a}]}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776634836
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:34Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:routes': {}, 'f:size': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:34Z'}],
      name: one, namespace: case-20162935, resourceVersion: '385', uid: e9fdec82-71b4-4b93-ac1c-8bcd167c613b}, spec: {
      mode: safe, routes: [{path: /a, weight: 5}], size: 1}}
  write: {metadata: {generation: 2, resourceVersion: '386'}, spec: {routes: [{path: /a, weight: 1}]}}
expected:
  asks: [schema]
  decision: write
  reasons: ['REMOVED .spec.routes[0].weight, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {size: 1, routes: [{path: /a}]}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: schema
---
name: An edit that only the cached schema calls harmless is still sent
kind: Gadget
steps:
  - {apply: {spec: {routes: [{path: /a, weight: 1}]}}}
  - {apply: {spec: {routes: [{path: /a}]}}}
result: unchanged
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776634887
  live: null
  read: null
  write: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:34Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:routes': {}, 'f:size': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:34Z'}],
      name: one, namespace: case-2d15010c, resourceVersion: '388', uid: 6d1508a7-dc96-44d3-997e-c4d77873ac3d}, spec: {
      mode: safe, routes: [{path: /a, weight: 1}], size: 1}}
- now: 1798776634916
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:34Z',
      generation: 1, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:routes': {}, 'f:size': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:34Z'}],
      name: one, namespace: case-2d15010c, resourceVersion: '388', uid: 6d1508a7-dc96-44d3-997e-c4d77873ac3d}, spec: {
      mode: safe, routes: [{path: /a, weight: 1}], size: 1}}
  write: {}
expected:
  asks: [schema]
  decision: write
  reasons: ['UNSURE .spec.routes, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {size: 1, routes: [{path: /a}]}}}]
  outcome: UNCHANGED
  nextCall: quiet
  nextCallAfterRestart: schema
---
name: Our item in a custom resource's keyed list changes beside another writer's
kind: Gadget
steps:
  - {apply: {spec: {members: [{name: a, role: voter}]}}}
  - {by: them, apply: {spec: {size: null, members: [{name: b}]}}}
  - {restart: true}
  - {apply: {spec: {members: [{name: a, role: leader}]}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776634990
  live: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {creationTimestamp: '2027-01-01T04:10:34Z',
      generation: 2, managedFields: [{apiVersion: planner.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:members': {'k:{"name":"a"}': {.: {}, 'f:name': {}, 'f:role': {}}}, 'f:size': {}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:34Z'}, {apiVersion: planner.example.com/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:spec': {'f:members': {'k:{"name":"b"}': {.: {}, 'f:name': {}}}}}, manager: them, operation: Apply,
          time: '2027-01-01T04:10:34Z'}], name: one, namespace: case-f69cfc7d, resourceVersion: '391', uid: 5f86491b-d01d-4131-9dc9-b3900da125f6},
    spec: {members: [{name: a, role: voter}, {name: b}], mode: safe, size: 1}}
  write: {metadata: {generation: 3, resourceVersion: '392'}, spec: {members: [{name: a, role: leader}, {name: b}]}}
expected:
  decision: write
  reasons: ['CHANGED .spec.members[name=a].role, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {size: 1, members: [{name: a, role: leader}]}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
