about: A StatefulSet whose hash is keyed by the author, and covers what its pods refer to.
operator: {hash: [references], key: 0123456789abcdef}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  login: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: a}}
  web: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}], env: [{name: USER, valueFrom: {secretKeyRef: {
                      name: login, key: user}}}]}]}}, serviceName: web}}
upgradeWrites: []
edits:
- {desired: {login: {stringData: {user: b}}}, rolls: [web]}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:02.866Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:02Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:02Z'}],
      name: app, namespace: v0-3-0-authors-key, resourceVersion: '228', uid: 14d1e6f1-36e9-4f26-b559-7e89d2d5f08e}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:02Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:02Z'}],
      name: config, namespace: v0-3-0-authors-key, resourceVersion: '229', uid: 5f4783aa-7c19-4cfb-9ab9-ac9db5980e99}
    data: {mode: fast}
  login:
    apiVersion: v1
    kind: Secret
    metadata: {creationTimestamp: '2027-01-01T04:14:02Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:user': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:02Z'}],
      name: login, namespace: v0-3-0-authors-key, resourceVersion: '230', uid: ea5018f3-8c83-4c07-8ae4-5b30138e8414}
    data: {user: YQ==}
    type: Opaque
  web:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"ConfigMap/config":"4c1d53b3d7ab61cf7348757fb92c25c8aba73f040128bd442e5ff946f4eae697","Secret/login":"ea95c20c05a65331a3f5e05ff2db1000a9613270f228e892d551c05f7de481ec"}}'},
      creationTimestamp: '2027-01-01T04:14:02Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:serviceName': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
                  'f:labels': {'f:app': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {
                        'k:{"name":"USER"}': {.: {}, 'f:name': {}, 'f:valueFrom': {'f:secretKeyRef': {}}}}, 'f:envFrom': {},
                      'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator,
          operation: Apply, time: '2027-01-01T04:14:02Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:02Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:02Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:02Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:02Z'}],
      name: web, namespace: v0-3-0-authors-key, resourceVersion: '235', uid: 1d1452bc-872b-4892-a603-3103ba7c4461}
    spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}, podManagementPolicy: OrderedReady,
      replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}}, serviceName: web, template: {
        metadata: {annotations: {hygiene.dev/restart-hash: 'v1:92c77ed958a000976979780d5f2991e90521e24d4c7c1c6908dafe544b8639dd',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{env: [{name: USER,
                  valueFrom: {secretKeyRef: {key: user, name: login}}}], envFrom: [{configMapRef: {name: config}}],
              image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}, updateStrategy: {rollingUpdate: {partition: 0},
        type: RollingUpdate}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
