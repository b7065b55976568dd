about: The workload is rolling from the ConfigMap "old" to "config". Only its record of what old pods need keeps
  "old" from being pruned.
operator: {applyChildren: true}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}]}]}}}}
upgradeWrites: []
edits:
- {patch: {web: {status: {replicas: 2, updatedReplicas: 2}}}, then: {old: null}}
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:16.689Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/children-db03b13c: 'v1:apps/v1/Deployment,v1/ConfigMap'}, creationTimestamp: '2027-01-01T04:14:16Z',
      generation: 1, managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              .: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:16Z'}, {apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/children-db03b13c': {}}}},
          manager: operator, operation: Update, time: '2027-01-01T04:14:16Z'}], name: app, namespace: v0-3-0-old-pods,
      resourceVersion: '406', uid: 4cd77660-f9c4-44a6-b190-a59a1c6de09c}
    spec: {size: 1}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/old-pods-need: 'v1:ConfigMap/old', hygiene.dev/restart-inputs: 'v1:{"inputs":{"ConfigMap/config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"introduced":["applyChildren"]}'},
      creationTimestamp: '2027-01-01T04:14:16Z', generation: 3, labels: {hygiene.dev/child-db03b13c: 2661743517bcf4dd,
        hygiene.dev/child-db03b13c-05a4858f8aa7cff0: 4cd77660-f9c4-44a6-b190-a59a1c6de09c.9d1ad795}, managedFields: [
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/old-pods-need': {},
                'f:hygiene.dev/restart-inputs': {}}, 'f:labels': {'f:hygiene.dev/child-db03b13c': {}, 'f:hygiene.dev/child-db03b13c-05a4858f8aa7cff0': {}},
              'f:ownerReferences': {'k:{"uid":"4cd77660-f9c4-44a6-b190-a59a1c6de09c"}': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {},
                      'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:16Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler,
          operation: Update, time: '2027-01-01T04:14:16Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {},
              'f:updatedReplicas': {}}}, manager: controller, operation: Update, subresource: status, time: '2027-01-01T04:14:16Z'}],
      name: web, namespace: v0-3-0-old-pods, ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, blockOwnerDeletion: true,
          controller: true, name: app, uid: 4cd77660-f9c4-44a6-b190-a59a1c6de09c}], resourceVersion: '413', uid: a0b471c0-80ad-480e-a257-bdc87895df62}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:f261367a4c30798b005ce4d55b354784134e99ab2b15c8f0ae28e8780aff9639'},
          labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent,
              name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}],
          dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
          terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 3, updatedReplicas: 1}
  old:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:16Z', labels: {hygiene.dev/child-db03b13c: 285c12e4cb12b10c,
        hygiene.dev/child-db03b13c-05a4858f8aa7cff0: 4cd77660-f9c4-44a6-b190-a59a1c6de09c.9d1ad795}, managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {'f:labels': {
                'f:hygiene.dev/child-db03b13c': {}, 'f:hygiene.dev/child-db03b13c-05a4858f8aa7cff0': {}}, 'f:ownerReferences': {
                'k:{"uid":"4cd77660-f9c4-44a6-b190-a59a1c6de09c"}': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:14:16Z'}], name: old, namespace: v0-3-0-old-pods, ownerReferences: [{apiVersion: stored.example.com/v1,
          kind: App, blockOwnerDeletion: true, controller: true, name: app, uid: 4cd77660-f9c4-44a6-b190-a59a1c6de09c}],
      resourceVersion: '407', uid: 6391cbc5-6271-4d51-b806-63d3be58b782}
    data: {mode: fast}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:16Z', labels: {hygiene.dev/child-db03b13c: 4c69fc13b1e95f32,
        hygiene.dev/child-db03b13c-05a4858f8aa7cff0: 4cd77660-f9c4-44a6-b190-a59a1c6de09c.9d1ad795}, managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {'f:labels': {
                'f:hygiene.dev/child-db03b13c': {}, 'f:hygiene.dev/child-db03b13c-05a4858f8aa7cff0': {}}, 'f:ownerReferences': {
                'k:{"uid":"4cd77660-f9c4-44a6-b190-a59a1c6de09c"}': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:14:16Z'}], name: config, namespace: v0-3-0-old-pods, ownerReferences: [{apiVersion: stored.example.com/v1,
          kind: App, blockOwnerDeletion: true, controller: true, name: app, uid: 4cd77660-f9c4-44a6-b190-a59a1c6de09c}],
      resourceVersion: '411', uid: 3129a55f-8d78-41b5-9d17-bf54c61d179f}
    data: {mode: fast}
