about: A hash of a ConfigMap, a Secret, a DTO and the pod template. Others have scaled, labelled and restarted the
  workload.
operator: {hash: [config, login, settings, template], introduced: [settings]}
desired:
  settings: {name: a, memory: 1024Mi, features: [x, y], replicas: 3, port: 9092}
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  login: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: a}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}], env: [{name: USER, valueFrom: {secretKeyRef: {
                      name: login, key: user}}}]}]}}}}
upgradeWrites: []
edits:
- {desired: {settings: {replicas: 5, memory: 1Gi}}}
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
- {desired: {login: {stringData: {user: b}}}, rolls: [web]}
- {desired: {settings: {port: 9093}}, rolls: [web]}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:02.276Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:01Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:01Z'}],
      name: app, namespace: v0-3-0-hash-by-hand, resourceVersion: '210', uid: 4c732e86-453b-47b2-b120-af124f602002}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:01Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:01Z'}],
      name: config, namespace: v0-3-0-hash-by-hand, resourceVersion: '211', uid: 67e97b93-cce4-425e-9443-4ef1f4275df9}
    data: {mode: fast}
  login:
    apiVersion: v1
    kind: Secret
    metadata: {creationTimestamp: '2027-01-01T04:14:01Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:user': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:01Z'}],
      name: login, namespace: v0-3-0-hash-by-hand, resourceVersion: '212', uid: 82b87049-b403-41a0-9f40-216fdfb1be10}
    data: {user: YQ==}
    type: Opaque
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v2:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e","login":"0f1389e5c7cb596a.7ba0ecf1f58b3b865920adeefbab6847d4f4e7bccb1f64bc7599664e51711932","settings":"b57ecbe2f665d2cdc78ba52b235cc71453b191d4f9dc3aaaf9d9045efd48f10e","template":"8b64a969cfd2cbd63eb5973017366e9c642088e2afd524e6620d3e08b7bf5852"},"introduced":["settings"],"parts":{"template":{".metadata.labels":"bfb00127",".spec.containers[name=app].env":"6035625a",".spec.containers[name=app].envFrom":"0723a0d9",".spec.containers[name=app].image":"fa355cff",".spec.containers[name=app].name":"200b7cc1",".spec.containers[name=app].resources":"7239cb60"}}}'},
      creationTimestamp: '2027-01-01T04:14:02Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}},
            'f:spec': {'f:selector': {}, 'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}},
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
      name: web, namespace: v0-3-0-hash-by-hand, resourceVersion: '217', uid: 4f2a5415-8f37-4eba-be06-dc16e302c308}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v2:233874be88afdd5abc4b9c7fadd273a8b6325c88180748c2b2da2cd030c1bd5b',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{env: [{name: USER,
                  valueFrom: {secretKeyRef: {key: user, name: login}}}], envFrom: [{configMapRef: {name: config}}],
              image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
