about: The operator sets app.kubernetes.io/version in the template itself. The generateName mark in managedFields
  says so, and therefore dropping the key rolls.
operator: {}
desired:
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web, app.kubernetes.io/version: '1.0'}}, spec: {containers: [{name: app,
              image: 'app:1', resources: {limits: {cpu: 1000m}}}]}}}}
upgradeWrites: []
edits:
- {desired: {web: {spec: {template: {metadata: {labels: {app.kubernetes.io/version: null}}}}}}, rolls: [web], then: {
    web: {spec: {template: {metadata: {labels: {app.kubernetes.io/version: null}}}}}}}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:11.120Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:11Z'}],
      name: app, namespace: v0-3-0-generate-name-mark, resourceVersion: '336', uid: f2e58c44-7456-4a71-b8d3-535c93f3f904}
    spec: {size: 1}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:generateName': {}}, 'f:spec': {'f:selector': {}, 'f:template': {
                'f:metadata': {'f:labels': {'f:app': {}, 'f:app.kubernetes.io/version': {}}}, 'f:spec': {'f:containers': {
                    'k:{"name":"app"}': {.: {}, 'f:image': {}, 'f:name': {}, 'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:11Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler, operation: Update, time: '2027-01-01T04:14:11Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {},
              'f:readyReplicas': {}, 'f:replicas': {}, 'f:updatedReplicas': {}}}, manager: controller, operation: Update,
          subresource: status, time: '2027-01-01T04:14:11Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:spec': {'f:template': {'f:metadata': {'f:annotations': {.: {}, 'f:kubectl.kubernetes.io/restartedAt': {}}}}}},
          manager: kubectl-rollout, operation: Update, time: '2027-01-01T04:14:11Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:11Z'}],
      name: web, namespace: v0-3-0-generate-name-mark, resourceVersion: '341', uid: 4f204b3c-d301-4d33-bcf8-d8495147cd52}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {kubectl.kubernetes.io/restartedAt: then}, labels: {app: web, app.kubernetes.io/version: '1.0'}},
        spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}},
              terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}], dnsPolicy: ClusterFirst,
          restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
