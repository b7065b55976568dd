about: The baseline has the mark "replacing desired inputs". Without it, a key that a user adds would be excused
  and would roll nothing.
operator: {hash: [config], likeJosdkDependent: true}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: []
edits:
- {patch: {config: {data: {extra: x}}}, rolls: [web]}
# Release 0.2.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:03.654Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:03Z'}],
      name: app, namespace: v0-2-0-replacing-mark, resourceVersion: '272', uid: d42225b4-b6d6-4db8-9724-734a4f504f6b}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'}],
      name: config, namespace: v0-2-0-replacing-mark, resourceVersion: '273', uid: 7e81c066-12a6-4ff8-8597-4821ad9a05f1}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"introduced":["replacing
          desired inputs"]}'}, creationTimestamp: '2027-01-01T04:14:03Z', generation: 3, labels: {team: a}, managedFields: [
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
                  'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:03Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:03Z'}],
      name: web, namespace: v0-2-0-replacing-mark, resourceVersion: '278', uid: 0d6d7e6c-efa3-470c-9895-c99e0cf89fbe}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {
                    name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {
                  cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
