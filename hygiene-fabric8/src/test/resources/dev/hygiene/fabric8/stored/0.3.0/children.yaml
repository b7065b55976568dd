about: applyChildren wrote the children and the record of kinds. The pods also read a Secret that belongs to the
  user.
operator: {applyChildren: true}
desired:
  config: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
  service: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None, ports: [{port: 80}]}}
  web: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
      template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {
                  cpu: 1000m}}, envFrom: [{configMapRef: {name: config}}], env: [{name: USER, valueFrom: {secretKeyRef: {
                      name: login, key: user}}}]}]}}}}
upgradeWrites: []
edits:
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
- {patch: {login: {stringData: {user: b}}}, rolls: [web]}
- {desired: {service: null}, then: {service: null}}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:11.691Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/children-db03b13c: 'v1:apps/v1/Deployment,v1/ConfigMap,v1/Service'}, creationTimestamp: '2027-01-01T04:14:11Z',
      generation: 1, managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              .: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:11Z'}, {apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/children-db03b13c': {}}}},
          manager: operator, operation: Update, time: '2027-01-01T04:14:11Z'}], name: app, namespace: v0-3-0-children,
      resourceVersion: '357', uid: 1a1e8412-42d7-40db-b3c4-f3a9af361b49}
    spec: {size: 1}
  login:
    apiVersion: v1
    kind: Secret
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:stringData': {'f:user': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:11Z'}],
      name: login, namespace: v0-3-0-children, resourceVersion: '356', uid: 758e9ddc-7bdc-47da-ba71-59c781d591c7}
    data: {user: YQ==}
    type: Opaque
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', finalizers: [example.com/backup], labels: {hygiene.dev/child-db03b13c: 33177bf6f2613884,
        hygiene.dev/child-db03b13c-ebec85b43ace1c4a: 1a1e8412-42d7-40db-b3c4-f3a9af361b49.9d1ad795}, managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {'f:labels': {
                'f:hygiene.dev/child-db03b13c': {}, 'f:hygiene.dev/child-db03b13c-ebec85b43ace1c4a': {}}, 'f:ownerReferences': {
                'k:{"uid":"1a1e8412-42d7-40db-b3c4-f3a9af361b49"}': {}}}}, manager: operator, operation: Apply,
          time: '2027-01-01T04:14:11Z'}, {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:finalizers': {
                .: {}, 'v:"example.com/backup"': {}}}}, manager: backup, operation: Update, time: '2027-01-01T04:14:11Z'}],
      name: config, namespace: v0-3-0-children, ownerReferences: [{apiVersion: stored.example.com/v1, kind: App,
          blockOwnerDeletion: true, controller: true, name: app, uid: 1a1e8412-42d7-40db-b3c4-f3a9af361b49}], resourceVersion: '361',
      uid: d761dfde-ca59-419a-b5e0-05c174c7222a}
    data: {mode: fast}
  service:
    apiVersion: v1
    kind: Service
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', labels: {hygiene.dev/child-db03b13c: b209d7b582827c8a,
        hygiene.dev/child-db03b13c-ebec85b43ace1c4a: 1a1e8412-42d7-40db-b3c4-f3a9af361b49.9d1ad795}, managedFields: [
        {apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:labels': {'f:hygiene.dev/child-db03b13c': {},
                'f:hygiene.dev/child-db03b13c-ebec85b43ace1c4a': {}}, 'f:ownerReferences': {'k:{"uid":"1a1e8412-42d7-40db-b3c4-f3a9af361b49"}': {}}},
            'f:spec': {'f:clusterIP': {}, 'f:ports': {'k:{"port":80,"protocol":"TCP"}': {.: {}, 'f:port': {}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:11Z'}], name: web, namespace: v0-3-0-children,
      ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, blockOwnerDeletion: true, controller: true,
          name: app, uid: 1a1e8412-42d7-40db-b3c4-f3a9af361b49}], resourceVersion: '359', uid: 44a74e78-0b6b-40be-a3a2-4d826b259e6c}
    spec: {clusterIP: None, clusterIPs: [None], internalTrafficPolicy: Cluster, ipFamilies: [IPv4, IPv6], ipFamilyPolicy: RequireDualStack,
      ports: [{port: 80, protocol: TCP, targetPort: 80}], sessionAffinity: None, type: ClusterIP}
    status: {loadBalancer: {}}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v2:{"inputs":{"ConfigMap/config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e","Secret/login":"af6a908c8f120885.ff7dc0efafd5901a51b060616a532a10bbf5aa8b882f3b2268cf66a554ed2a93"},"introduced":["applyChildren"]}'},
      creationTimestamp: '2027-01-01T04:14:11Z', generation: 3, labels: {hygiene.dev/child-db03b13c: d1668eb8eff36601,
        hygiene.dev/child-db03b13c-ebec85b43ace1c4a: 1a1e8412-42d7-40db-b3c4-f3a9af361b49.9d1ad795, team: a}, managedFields: [
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}},
              'f:labels': {'f:hygiene.dev/child-db03b13c': {}, 'f:hygiene.dev/child-db03b13c-ebec85b43ace1c4a': {}},
              'f:ownerReferences': {'k:{"uid":"1a1e8412-42d7-40db-b3c4-f3a9af361b49"}': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:env': {'k:{"name":"USER"}': {.: {}, 'f:name': {},
                          'f:valueFrom': {'f:secretKeyRef': {}}}}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {},
                      'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:11Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler,
          operation: Update, time: '2027-01-01T04:14:11Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
            'f:status': {'f:availableReplicas': {}, 'f:observedGeneration': {}, 'f:readyReplicas': {}, 'f:replicas': {},
              'f:updatedReplicas': {}}}, manager: controller, operation: Update, subresource: status, time: '2027-01-01T04:14:11Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:template': {'f:metadata': {'f:annotations': {
                    'f:kubectl.kubernetes.io/restartedAt': {}}}}}}, manager: kubectl-rollout, operation: Update,
          time: '2027-01-01T04:14:11Z'}, {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {
              'f:labels': {'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:11Z'}], name: web,
      namespace: v0-3-0-children, ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, blockOwnerDeletion: true,
          controller: true, name: app, uid: 1a1e8412-42d7-40db-b3c4-f3a9af361b49}], resourceVersion: '365', uid: 5afb6f3b-38ea-4434-b65d-a1b210e060d8}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v2:e7e580173c38952c2591600b2645f079512baeb38d3b047669590fc12f453190',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{env: [{name: USER,
                  valueFrom: {secretKeyRef: {key: user, name: login}}}], envFrom: [{configMapRef: {name: config}}],
              image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
