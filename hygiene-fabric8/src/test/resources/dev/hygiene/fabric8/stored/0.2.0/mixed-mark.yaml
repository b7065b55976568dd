about: During a pause the ConfigMap was changed, the workload was scaled up, and the change was taken back. The
  baseline is marked as mixed, so the end of the pause rolls.
operator: {hash: [config]}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: [PATCH deployments/web]
edits:
- {patch: {owner: {metadata: {annotations: {hygiene.dev/pause-restarts: 'false'}}}}, rolls: [web]}
# Release 0.2.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:06.160Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/pause-restarts: 'true'}, creationTimestamp: '2027-01-01T04:14:03Z', generation: 1,
      managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}},
          manager: user, operation: Apply, time: '2027-01-01T04:14:03Z'}, {apiVersion: stored.example.com/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/pause-restarts': {}}}}, manager: user,
          operation: Update, time: '2027-01-01T04:14:04Z'}], name: app, namespace: v0-2-0-mixed-mark, resourceVersion: '291',
      uid: cdf9d227-81fd-4093-80d4-b4b1ce407e82}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:06Z'}],
      name: config, namespace: v0-2-0-mixed-mark, resourceVersion: '295', uid: ac92a1a6-d71b-4eec-a9a4-957255b710bb}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"mixed":true}'},
      creationTimestamp: '2027-01-01T04:14:03Z', generation: 3, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {},
                      'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:06Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler,
          operation: Update, time: '2027-01-01T04:14:06Z'}], name: web, namespace: v0-2-0-mixed-mark, resourceVersion: '294',
      uid: fbe8f3a5-8c3e-48af-8c2a-4b9d0f8b8c85}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
          labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent,
              name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}],
          dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
          terminationGracePeriodSeconds: 30}}}
    status: {}
