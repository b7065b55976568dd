about: The ConfigMap was changed during a pause, and the roll is still to come.
operator: {hash: [config]}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: [PATCH deployments/web]
edits:
- {patch: {owner: {metadata: {annotations: {hygiene.dev/pause-restarts: 'false'}}}}, rolls: [web]}
# Release 0.1.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:09.721Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/pause-restarts: 'true'}, creationTimestamp: '2027-01-01T04:14:08Z', generation: 1,
      managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}},
          manager: user, operation: Apply, time: '2027-01-01T04:14:08Z'}, {apiVersion: stored.example.com/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/pause-restarts': {}}}}, manager: user,
          operation: Update, time: '2027-01-01T04:14:09Z'}], name: app, namespace: v0-1-0-paused-roll, resourceVersion: '315',
      uid: 30fd280f-a1bf-400d-b238-545aca61eaf1}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:08Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:09Z'}],
      name: config, namespace: v0-1-0-paused-roll, resourceVersion: '316', uid: fd5f7636-625a-44eb-a5cb-22e548cf8875}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"7c67c702143f432914f99307ce8baef052c406a3b97fa9cb18fde0c90a8e8859"}}'},
      creationTimestamp: '2027-01-01T04:14:08Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
                  'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:14:08Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:08Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:08Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:08Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:08Z'}],
      name: web, namespace: v0-1-0-paused-roll, resourceVersion: '314', uid: b46bdea8-6c5e-43df-a8e3-cf7347d5d9fb}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {
                    name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {
                  cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
