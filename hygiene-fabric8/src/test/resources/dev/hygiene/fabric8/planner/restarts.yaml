name: A new workload gets a hash and a baseline
kind: Deployment
steps:
  - {apply: {}, hash: {threads: 4}}
result: created
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776629673
  live: null
  read: null
  write: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"}}'},
      creationTimestamp: '2027-01-01T04:10:29Z', generation: 1, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:29Z'}], name: web, namespace: case-c73b5307, resourceVersion: '340',
      uid: 450adea5-a413-4b9a-93e9-7108e8e5e4d4}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:856af6051f319f0af80cc1f2c48204f1ffcd65667dada9349c580eb166081847'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
expected:
  asks: [read]
  decision: write
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}, annotations: {hygiene.dev/restart-hash: 'v1:856af6051f319f0af80cc1f2c48204f1ffcd65667dada9349c580eb166081847'}},
            spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"}}'}}}}]
  outcome: CREATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: Unchanged inputs are quiet
kind: Deployment
steps:
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}, hash: {config: {mode: fast}}}
  - {restart: true}
  - {apply: {}, hash: {config: {mode: fast}}}
result: quiet
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776630032
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'},
      creationTimestamp: '2027-01-01T04:10:30Z', generation: 1, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:30Z'}], name: web, namespace: case-2202796, resourceVersion: '343',
      uid: d58b3609-bc89-4395-986c-795a018820fd}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
expected:
  decision: quiet
---
name: A changed ConfigMap rolls the pods
kind: Deployment
steps:
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}, hash: {config: {mode: fast}}}
  - {kind: ConfigMap, apply: {data: {mode: slow}}}
  - {restart: true}
  - {apply: {}, hash: {config: {mode: slow}}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776630262
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'},
      creationTimestamp: '2027-01-01T04:10:30Z', generation: 1, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:30Z'}], name: web, namespace: case-c31b098, resourceVersion: '346',
      uid: 1f6aa7cc-d4dc-46df-9e71-e33bb5f2f95c}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"7c67c702143f432914f99307ce8baef052c406a3b97fa9cb18fde0c90a8e8859"},"notes":{"streak":{"at":1798776630,"cause":"2ce3a9b0","rolls":1}}}'},
      generation: 2, resourceVersion: '348'}, spec: {template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c'}}}}}
expected:
  asks: [permitToRoll]
  decision: write
  reasons: ['CHANGED .spec.template.metadata.annotations["hygiene.dev/restart-hash"], written by operator', 'CHANGED
      .metadata.annotations["hygiene.dev/restart-inputs"], written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}, annotations: {hygiene.dev/restart-hash: 'v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c'}},
            spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"7c67c702143f432914f99307ce8baef052c406a3b97fa9cb18fde0c90a8e8859"},"notes":{"streak":{"at":1798776630,"cause":"2ce3a9b0","rolls":1}}}'}}}}]
  restart: {reasons: [ConfigMap config changed]}
  outcome: UPDATED
  restarted: {reasons: [ConfigMap config changed]}
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A running workload is adopted without a roll
kind: Deployment
steps:
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}}
  - {restart: true}
  - {apply: {}, hash: {config: {mode: fast}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776630400
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:30Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:30Z'}],
      name: web, namespace: case-fdeeaeb2, resourceVersion: '351', uid: 672b1f5b-8ecf-453c-89cb-519d2638612e}, spec: {
      progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  inputs: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:30Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:30Z'}], name: config, namespace: case-fdeeaeb2, resourceVersion: '350', uid: 7c6198ce-3727-45d5-b1d6-3bf4876f97b0},
    data: {mode: fast}}
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'},
      generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {
                'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {
                  'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {},
                      'f:name': {}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:30Z'}], resourceVersion: '352'}}
expected:
  asks: [inputs]
  decision: write
  reasons: ['ADDED .metadata.annotations["hygiene.dev/restart-inputs"]']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}}, spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {
            hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'}}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A workload that is adopted after we changed its ConfigMap rolls
kind: Deployment
steps:
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}}
  - {restart: true}
  - {kind: ConfigMap, apply: {data: {mode: slow}}}
  - {apply: {}, hash: {config: {mode: slow}}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776630568
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:30Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:30Z'}], name: config, namespace: case-e45d7576, resourceVersion: '354', uid: a129342f-d25f-4095-a798-ea4379bb42ae},
    data: {mode: fast}}
  write: {metadata: {resourceVersion: '356'}, data: {mode: slow}}
- now: 1798776630601
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:10:30Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:10:30Z'}],
      name: web, namespace: case-e45d7576, resourceVersion: '355', uid: c54e8663-7dd1-4744-972c-965566db625b}, spec: {
      progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  inputs: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:30Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:30Z'}], name: config, namespace: case-e45d7576, resourceVersion: '356', uid: a129342f-d25f-4095-a798-ea4379bb42ae},
    data: {mode: slow}}
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"7c67c702143f432914f99307ce8baef052c406a3b97fa9cb18fde0c90a8e8859"},"notes":{"hash":"v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c"}}'},
      generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {
                'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {
                  'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {
                    'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:30Z'}], resourceVersion: '357'}, spec: {template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c'}}}}}
expected:
  asks: [inputs, permitToRoll]
  decision: write
  reasons: ['ADDED .spec.template.metadata.annotations["hygiene.dev/restart-hash"]', 'ADDED .metadata.annotations["hygiene.dev/restart-inputs"]']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}, annotations: {hygiene.dev/restart-hash: 'v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c'}},
            spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"7c67c702143f432914f99307ce8baef052c406a3b97fa9cb18fde0c90a8e8859"},"notes":{"hash":"v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c"}}'}}}}]
  restart: {reasons: [ConfigMap config changed]}
  outcome: UPDATED
  restarted: {reasons: [ConfigMap config changed]}
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A pause holds back the roll and a new image, but not scaling
kind: Deployment
steps:
  - {apply: {}, hash: {threads: 4}}
  - {restart: true}
  - {apply: {spec: {replicas: 2, template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}, hash: {threads: 8}, paused: true}
result: updated
plainApplyWouldChange: ['.spec.template.spec.containers[0].image']
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776630859
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"}}'},
      creationTimestamp: '2027-01-01T04:10:30Z', generation: 1, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:30Z'}], name: web, namespace: case-e7379384, resourceVersion: '359',
      uid: c9d1b717-e74c-468d-b7af-59db2ead6923}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:856af6051f319f0af80cc1f2c48204f1ffcd65667dada9349c580eb166081847'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  dryRun: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"},"notes":{"wait":{"at":1798776630,"generation":1,"inputs":"291057f0ee607ce2","replicas":1,"since":{"threads":{"second":1798776630,"version":0}},"template":"a84122f3"}}}'},
      generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {
                'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {
                'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:30Z'}]}, spec: {replicas: 2, template: {spec: {containers: [
            {image: 'app:2', imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}]}}}}
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"},"notes":{"wait":{"at":1798776630,"generation":1,"inputs":"291057f0ee607ce2","replicas":1,"since":{"threads":{"second":1798776630,"version":0}},"template":"a84122f3"}}}'},
      generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {
                'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {
                'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:30Z'}], resourceVersion: '360'}, spec: {replicas: 2}}
expected:
  asks: [dryRun]
  decision: write
  reasons: [CHANGED .spec.replicas, 'CHANGED .metadata.annotations["hygiene.dev/restart-inputs"], written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {replicas: 2, selector: {matchLabels: {app: web}},
          template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:856af6051f319f0af80cc1f2c48204f1ffcd65667dada9349c580eb166081847'},
              labels: {app: web}}, spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {
            hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"},"notes":{"wait":{"at":1798776630,"generation":1,"inputs":"291057f0ee607ce2","replicas":1,"since":{"threads":{"second":1798776630,"version":0}},"template":"a84122f3"}}}'}}}}]
  restart: {reasons: [input "threads" changed, 'pod template changed at .spec.template.spec.containers[name=app].image'],
    waitsBecause: restarts are paused}
  outcome: UPDATED
  restarted: {reasons: [input "threads" changed, 'pod template changed at .spec.template.spec.containers[name=app].image'],
    waitsBecause: restarts are paused}
  nextCall: quiet
  nextCallAfterRestart: dryRun
---
name: The end of a pause rolls the pods
kind: Deployment
steps:
  - {apply: {}, hash: {threads: 4}}
  - {by: kubelet, startPod: first}
  - {sleep: 1}
  - {apply: {}, hash: {threads: 8}, paused: true}
  - {restart: true}
  - {apply: {}, hash: {threads: 8}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776632245
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"17e4715572072c7e2f6316031c777e70ca5599511ef015915615ce9854d0108a"},"notes":{"wait":{"at":1798776632,"generation":1,"inputs":"291057f0ee607ce2","replicas":1,"since":{"threads":{"second":1798776631,"version":362}},"template":"a84122f3"}}}'},
      creationTimestamp: '2027-01-01T04:10:31Z', generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:32Z'}], name: web, namespace: case-848ce05, resourceVersion: '365',
      uid: bd979268-a5af-4ccd-a3b6-471780e95d69}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:856af6051f319f0af80cc1f2c48204f1ffcd65667dada9349c580eb166081847'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  read: {}
  pods: [{apiVersion: v1, kind: Pod, metadata: {annotations: {hygiene.dev/restart-hash: 'v1:856af6051f319f0af80cc1f2c48204f1ffcd65667dada9349c580eb166081847'},
        creationTimestamp: '2027-01-01T04:10:31Z', generation: 1, labels: {app: web}, name: first, namespace: case-848ce05,
        resourceVersion: '364', uid: 8da74c58-f59c-4aa7-b575-399f8ba49bc6}, spec: {containers: [{image: 'app:1',
            imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
            terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, enableServiceLinks: true, preemptionPolicy: PreemptLowerPriority,
        priority: 0, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30,
        tolerations: [{effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300},
          {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}]},
      status: {containerStatuses: [{image: '', imageID: '', lastState: {}, name: app, ready: false, restartCount: 0,
            state: {running: {startedAt: '2027-01-01T04:10:31Z'}}}], phase: Pending, qosClass: BestEffort}}]
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"7814eb7539572c06fff90b1403218f66ed8e0132f3508756eb240adc445c8a04"}}'},
      generation: 3, resourceVersion: '366'}, spec: {template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:5cc56cf8a02b24ef984378bf6fbe156e450a8f2c592dd3d1f97d108072d362ee.1'}}}}}
expected:
  asks: [permitToRoll, read, permitToRoll, pods]
  decision: write
  reasons: ['CHANGED .spec.template.metadata.annotations["hygiene.dev/restart-hash"], written by operator', 'CHANGED
      .metadata.annotations["hygiene.dev/restart-inputs"], written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}, annotations: {hygiene.dev/restart-hash: 'v1:5cc56cf8a02b24ef984378bf6fbe156e450a8f2c592dd3d1f97d108072d362ee.1'}},
            spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"threads":"7814eb7539572c06fff90b1403218f66ed8e0132f3508756eb240adc445c8a04"}}'}}}}]
  restart: {reasons: [input "threads" changed]}
  outcome: UPDATED
  restarted: {reasons: [input "threads" changed]}
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: An edit that is taken back during a pause does not roll pods that started before it
kind: Deployment
steps:
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}, hash: {config: {mode: fast}}}
  - {by: kubelet, startPod: first}
  - {sleep: 1}
  - {kind: ConfigMap, apply: {data: {mode: slow}}}
  - {apply: {}, hash: {config: {mode: slow}}, paused: true}
  - {restart: true}
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}, hash: {config: {mode: fast}}}
result: updated
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776653332
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:51Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:53Z'}], name: config, namespace: case-56e9ceaf, resourceVersion: '200', uid: a3f08008-4635-4720-94d5-30e592d78d04},
    data: {mode: slow}}
  write: {metadata: {resourceVersion: '202'}, data: {mode: fast}}
- now: 1798776653361
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"notes":{"wait":{"at":1798776653,"generation":1,"inputs":"fb4a1bae03e72f4e","replicas":1,"since":{"config":{"second":1798776653,"version":200}},"template":"86a0180a"}}}'},
      creationTimestamp: '2027-01-01T04:10:51Z', generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:53Z'}], name: web, namespace: case-56e9ceaf, resourceVersion: '201',
      uid: 6a0832c3-ad3b-44de-b04f-427059e522d3}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  read: {}
  pods: [{apiVersion: v1, kind: Pod, metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
        creationTimestamp: '2027-01-01T04:10:52Z', generation: 1, labels: {app: web}, name: first, namespace: case-56e9ceaf,
        resourceVersion: '199', uid: 23133ab7-20ce-499c-882e-bc3fb4804c9e}, spec: {containers: [{image: 'app:1',
            imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
            terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, enableServiceLinks: true, preemptionPolicy: PreemptLowerPriority,
        priority: 0, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30,
        tolerations: [{effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300},
          {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}]},
      status: {containerStatuses: [{image: '', imageID: '', lastState: {}, name: app, ready: false, restartCount: 0,
            state: {running: {startedAt: '2027-01-01T04:10:52Z'}}}], phase: Pending, qosClass: BestEffort}}]
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'},
      generation: 3, resourceVersion: '203'}}
expected:
  asks: [read, pods]
  decision: write
  reasons: ['CHANGED .metadata.annotations["hygiene.dev/restart-inputs"], written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}, annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'}},
            spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'}}}}]
  outcome: UPDATED
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: An edit that is taken back during a pause rolls a pod that started under it
kind: Deployment
steps:
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}, hash: {config: {mode: fast}}}
  - {kind: ConfigMap, apply: {data: {mode: slow}}}
  - {apply: {}, hash: {config: {mode: slow}}, paused: true}
  - {sleep: 1}
  - {by: kubelet, startPod: first}
  - {restart: true}
  - {kind: ConfigMap, apply: {data: {mode: fast}}}
  - {apply: {}, hash: {config: {mode: fast}}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776654733
  live: {apiVersion: v1, kind: ConfigMap, metadata: {creationTimestamp: '2027-01-01T04:10:53Z', managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:53Z'}], name: config, namespace: case-be51d85f, resourceVersion: '207', uid: 9eefc443-75e2-4231-a897-ce6c3f57d4fc},
    data: {mode: slow}}
  write: {metadata: {managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:10:54Z'}], resourceVersion: '211'}, data: {
      mode: fast}}
- now: 1798776654755
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"notes":{"wait":{"at":1798776653,"generation":1,"inputs":"fb4a1bae03e72f4e","replicas":1,"since":{"config":{"second":1798776653,"version":207}},"template":"86a0180a"}}}'},
      creationTimestamp: '2027-01-01T04:10:53Z', generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:10:53Z'}], name: web, namespace: case-be51d85f, resourceVersion: '208',
      uid: 7a4e1fca-a19a-4fc6-ad28-68e33297b656}, spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10,
      selector: {matchLabels: {app: web}}, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate},
      template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  read: {}
  pods: [{apiVersion: v1, kind: Pod, metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
        creationTimestamp: '2027-01-01T04:10:54Z', generation: 1, labels: {app: web}, name: first, namespace: case-be51d85f,
        resourceVersion: '210', uid: 10d1b441-df06-4571-8946-dbc0e61aef0c}, spec: {containers: [{image: 'app:1',
            imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
            terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, enableServiceLinks: true, preemptionPolicy: PreemptLowerPriority,
        priority: 0, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30,
        tolerations: [{effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300},
          {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}]},
      status: {containerStatuses: [{image: '', imageID: '', lastState: {}, name: app, ready: false, restartCount: 0,
            state: {running: {startedAt: '2027-01-01T04:10:54Z'}}}], phase: Pending, qosClass: BestEffort}}]
  write: {metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"notes":{"streak":{"at":1798776654,"cause":"42bdc913","rolls":1}}}'},
      generation: 3, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {
                'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {
                  'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {
                    'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:10:54Z'}], resourceVersion: '212'}, spec: {template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d.1'}}}}}
expected:
  asks: [read, pods, permitToRoll]
  decision: write
  reasons: ['CHANGED .spec.template.metadata.annotations["hygiene.dev/restart-hash"], written by operator', 'CHANGED
      .metadata.annotations["hygiene.dev/restart-inputs"], written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}, annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d.1'}},
            spec: {containers: [{image: 'app:1', name: app}]}}}, metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"notes":{"streak":{"at":1798776654,"cause":"42bdc913","rolls":1}}}'}}}}]
  restart: {reasons: [some pods may have started while the inputs were different]}
  outcome: UPDATED
  restarted: {reasons: [some pods may have started while the inputs were different]}
  nextCall: quiet
  nextCallAfterRestart: quiet
---
name: A field that desired drops from the pod template goes back to its default, and rolls
kind: Deployment
steps:
  - {apply: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', imagePullPolicy: Always}]}}}}}
  - {restart: true}
  - {apply: {}}
result: rolled
# Written by PlannerCaseRecorder from here on.
recorded:
- now: 1798776675343
  live: {apiVersion: apps/v1, kind: Deployment, metadata: {creationTimestamp: '2027-01-01T04:11:15Z', generation: 1,
      managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {},
                      'f:image': {}, 'f:imagePullPolicy': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:11:15Z'}], name: web, namespace: case-74248a, resourceVersion: '196', uid: 5e1776ae-8a17-4d71-bd8d-2a29f62a1c6d},
    spec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          labels: {app: web}}, spec: {containers: [{image: 'app:1', imagePullPolicy: Always, name: app, resources: {},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}},
    status: {}}
  write: {metadata: {generation: 2, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {
                    'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}}}}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:11:15Z'}], resourceVersion: '197'}, spec: {template: {spec: {containers: [{image: 'app:1',
              imagePullPolicy: IfNotPresent, name: app, resources: {}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}]}}}}
expected:
  asks: [permitToRoll]
  decision: write
  reasons: ['REMOVED .spec.template.spec.containers[name=app].imagePullPolicy, written by operator']
  patches: [{type: APPLY, checksVersion: true, content: {spec: {selector: {matchLabels: {app: web}}, template: {
            metadata: {labels: {app: web}}, spec: {containers: [{image: 'app:1', name: app}]}}}}}]
  restart: {reasons: ['pod template changed at .spec.template.spec.containers[name=app].imagePullPolicy']}
  outcome: UPDATED
  restarted: {reasons: ['pod template changed at .spec.template.spec.containers[name=app].imagePullPolicy']}
  nextCall: quiet
  nextCallAfterRestart: quiet
