about: The release put app.kubernetes.io/version into the template, as a key that it inherited. Desired no longer
  has it.
operator: {hash: [config, template]}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: [PATCH deployments/web]
edits:
- {desired: {config: {data: {mode: slow}}}, rolls: [web], then: {web: {spec: {template: {metadata: {labels: {app.kubernetes.io/version: null}}}}}}}
# Release 0.1.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:03.215Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:03Z'}],
      name: app, namespace: v0-1-0-inherited-template-key, resourceVersion: '246', uid: 5f550268-87eb-40d4-8877-cb0a47e25797}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'}],
      name: config, namespace: v0-1-0-inherited-template-key, resourceVersion: '247', uid: 46c0cc83-d5a6-4ca5-b191-d90af2562457}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e","template":"99ec0e2395158c687f280e0f68dca266425c0dae82aac62fdadca0302c3f0bcf"},"parts":{"template":{".metadata.labels":"da156640",".spec.containers[name=app].envFrom":"0723a0d9",".spec.containers[name=app].image":"fa355cff",".spec.containers[name=app].name":"200b7cc1",".spec.containers[name=app].resources":"7239cb60"}}}'},
      creationTimestamp: '2027-01-01T04:14:03Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
                  'f:labels': {'f:app': {}, 'f:app.kubernetes.io/version': {}}}, 'f:spec': {'f:containers': {'k:{"name":"app"}': {
                      .: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:03Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:03Z'}],
      name: web, namespace: v0-1-0-inherited-template-key, resourceVersion: '252', uid: f86d943d-97c7-461c-9b0e-be642843c5f9}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:b73aa58a35338b4336c65822403fd315ac6f4e1bc0311f111a2ed02fa4ec37a8',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web, app.kubernetes.io/version: '1.0'}}, spec: {
          containers: [{envFrom: [{configMapRef: {name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent,
              name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}],
          dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
          terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
