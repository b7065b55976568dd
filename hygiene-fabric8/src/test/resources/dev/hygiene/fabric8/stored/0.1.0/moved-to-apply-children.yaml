about: The operator used apply with a hash of its own, and moves to applyChildren with the upgrade.
operator: {applyChildren: true}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  login: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: a}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}], env: [{name: USER, valueFrom: {secretKeyRef: {
                      name: login, key: user}}}]}]}}}}
# The workload's baseline is converted before its inputs are written, and its labels come after them.
upgradeWrites: [PATCH apps/app, PATCH deployments/web, PATCH configmaps/config, PATCH secrets/login,
  PATCH deployments/web]
edits:
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
# Release 0.1.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:03.400Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:03Z'}],
      name: app, namespace: v0-1-0-moved-to-apply-children, resourceVersion: '254', uid: 9775725c-88ee-41f8-9975-e6809dd797bb}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {'f:ownerReferences': {'k:{"uid":"9775725c-88ee-41f8-9975-e6809dd797bb"}': {}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'}], name: config, namespace: v0-1-0-moved-to-apply-children,
      ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, controller: true, name: app, uid: 9775725c-88ee-41f8-9975-e6809dd797bb}],
      resourceVersion: '255', uid: c7b41fb1-8c75-40e2-b373-506ec98cfcea}
    data: {mode: fast}
  login:
    apiVersion: v1
    kind: Secret
    metadata: {creationTimestamp: '2027-01-01T04:14:03Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:user': {}}, 'f:metadata': {'f:ownerReferences': {'k:{"uid":"9775725c-88ee-41f8-9975-e6809dd797bb"}': {}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'}], name: login, namespace: v0-1-0-moved-to-apply-children,
      ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, controller: true, name: app, uid: 9775725c-88ee-41f8-9975-e6809dd797bb}],
      resourceVersion: '256', uid: 32e2978b-ff00-41c2-8f82-06d90c54c82d}
    data: {user: YQ==}
    type: Opaque
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e","login":"df6e89ed5a63e5316b5a5fd444adbf5733754810df5c473a024077959b29bf1f"}}'},
      creationTimestamp: '2027-01-01T04:14:03Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}},
              'f:ownerReferences': {'k:{"uid":"9775725c-88ee-41f8-9975-e6809dd797bb"}': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"USER"}': {.: {}, 'f:name': {},
                          'f:valueFrom': {'f:secretKeyRef': {}}}}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {},
                      'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:03Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler,
          operation: Update, time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {},
              'f:updatedReplicas': {}}}, manager: controller, operation: Update, subresource: status, time: '2027-01-01T04:14:03Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:metadata': {'f:annotations': {
                    'f:kubectl.kubernetes.io/restartedAt': {}}}}}}, manager: kubectl-rollout, operation: Update,
          time: '2027-01-01T04:14:03Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {
              'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:03Z'}],
      name: web, namespace: v0-1-0-moved-to-apply-children, ownerReferences: [{apiVersion: stored.example.com/v1,
          kind: App, controller: true, name: app, uid: 9775725c-88ee-41f8-9975-e6809dd797bb}], resourceVersion: '261',
      uid: 69eeb49b-c048-4f9c-a839-49bb21b54a51}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:e90a106c56bcc90a4a7d9f52d8850d818f07d3b26965717ea1881f176c1295e2',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{env: [{name: USER,
                  valueFrom: {secretKeyRef: {key: user, name: login}}}], envFrom: [{configMapRef: {name: config}}],
              image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
