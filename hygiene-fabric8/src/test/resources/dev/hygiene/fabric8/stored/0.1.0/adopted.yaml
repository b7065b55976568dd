about: The workload ran before it was given a hash, so it has a baseline and no hash in its template.
operator: {hash: [config]}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: []
edits:
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
# Release 0.1.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:03.109Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:02Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:02Z'}],
      name: app, namespace: v0-1-0-adopted, resourceVersion: '237', uid: 7723ea97-e961-4417-91cf-2bad76843742}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:02Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:02Z'}],
      name: config, namespace: v0-1-0-adopted, resourceVersion: '238', uid: 74537513-fbea-4584-a9c2-7f7010a1e5bd}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"}}'},
      creationTimestamp: '2027-01-01T04:14:02Z', generation: 4, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {
                    'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {
                          'f:cpu': {}}}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler,
          operation: Update, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {},
              'f:updatedReplicas': {}}}, manager: controller, operation: Update, subresource: status, time: '2027-01-01T04:14:03Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:metadata': {'f:annotations': {
                    .: {}, 'f:kubectl.kubernetes.io/restartedAt': {}}}}}}, manager: kubectl-rollout, operation: Update,
          time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {
              'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:03Z'}],
      name: web, namespace: v0-1-0-adopted, resourceVersion: '244', uid: fbb39a04-f02c-471b-b34e-be2ff9eab48c}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{envFrom: [
                {configMapRef: {name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {
                limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}],
          dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
          terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 4, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
