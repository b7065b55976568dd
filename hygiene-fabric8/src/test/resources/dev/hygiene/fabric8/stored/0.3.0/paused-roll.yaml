about: The ConfigMap was changed during a pause, and the roll is still to come.
operator: {hash: [config]}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: []
edits:
- {patch: {owner: {metadata: {annotations: {hygiene.dev/pause-restarts: 'false'}}}}, rolls: [web]}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:10.944Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/pause-restarts: 'true'}, creationTimestamp: '2027-01-01T04:14:09Z', generation: 1,
      managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}},
          manager: user, operation: Apply, time: '2027-01-01T04:14:09Z'}, {apiVersion: stored.example.com/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/pause-restarts': {}}}}, manager: user,
          operation: Update, time: '2027-01-01T04:14:10Z'}], name: app, namespace: v0-3-0-paused-roll, resourceVersion: '325',
      uid: e4dee411-2ab6-4ce9-832b-3558cc915c4e}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:09Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:10Z'}],
      name: config, namespace: v0-3-0-paused-roll, resourceVersion: '326', uid: c886cf69-12bc-4ad7-a469-3848a42c5646}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"7c67c702143f432914f99307ce8baef052c406a3b97fa9cb18fde0c90a8e8859"},"notes":{"wait":{"at":1798776850,"generation":3,"inputs":"20b4d3ab92eef99c","replicas":2,"since":{"config":{"second":1798776850,"version":326}},"template":"fcfca266"}}}'},
      creationTimestamp: '2027-01-01T04:14:09Z', generation: 4, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
                  'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:14:10Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:09Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:09Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:09Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:09Z'}],
      name: web, namespace: v0-3-0-paused-roll, resourceVersion: '327', uid: a77058ea-eaa2-462d-afd5-5ab398b0f1ea}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:3e7984aed46fc065900b79312980318e7970fe4abd1a2428aacde04465cdf52c',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {
                    name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {
                  cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
