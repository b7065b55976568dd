about: A webhook pinned the image to a digest. The test has no webhook, so only the stored receipt keeps the tag
  from being sent again.
operator: {hash: [config]}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: []
edits:
- {desired: {web: {spec: {revisionHistoryLimit: 3}}}, then: {web: {spec: {revisionHistoryLimit: 3}}}}
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:14Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:13Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:13Z'}],
      name: app, namespace: v0-3-0-stored-receipt, resourceVersion: '378', uid: 555b65af-bfcd-4e49-836e-c94b5d556e5e}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:13Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:13Z'}],
      name: config, namespace: v0-3-0-stored-receipt, resourceVersion: '380', uid: a7d5a701-6c92-4ba1-8007-233116c36f2e}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/receipt-db03b13c: 'v1:pods=999e33d049e3695f4942b7cde773ff07', hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'},
      creationTimestamp: '2027-01-01T04:14:13Z', generation: 4, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
                  'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:14:13Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:13Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:13Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:13Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/receipt-db03b13c': {}}}}, manager: operator,
          operation: Update, time: '2027-01-01T04:14:13Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:13Z'}],
      name: web, namespace: v0-3-0-stored-receipt, resourceVersion: '386', uid: 33086b47-0a16-44ec-bd70-e52a2215c6b5}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {
                    name: config}}], image: 'app:1@sha256:0000000000000000000000000000000000000000000000000000000000000001',
              imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 4, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
