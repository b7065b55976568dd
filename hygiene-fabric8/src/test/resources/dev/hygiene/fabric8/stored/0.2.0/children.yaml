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
upgradeWrites: [PATCH configmaps/config, PATCH services/web, PATCH deployments/web]
edits:
- {desired: {config: {data: {mode: slow}}}, rolls: [web]}
- {patch: {login: {stringData: {user: b}}}, rolls: [web]}
- {desired: {service: null}, then: {service: null}}
# Release 0.2.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:11.425Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/children-db03b13c: 'v1:apps/v1/Deployment,v1/ConfigMap,v1/Service'}, creationTimestamp: '2027-01-01T04:14:11Z',
      generation: 1, managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {
              .: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:11Z'}, {apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/children-db03b13c': {}}}},
          manager: operator, operation: Update, time: '2027-01-01T04:14:11Z'}], name: app, namespace: v0-2-0-children,
      resourceVersion: '345', uid: 3744fe89-a518-4f75-b4f8-91b3162f7456}
    spec: {size: 1}
  login:
    apiVersion: v1
    kind: Secret
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:stringData': {'f:user': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:11Z'}],
      name: login, namespace: v0-2-0-children, resourceVersion: '344', uid: fe6ae560-acb0-45f3-9627-659075ad2665}
    data: {user: YQ==}
    type: Opaque
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', finalizers: [example.com/backup], managedFields: [{apiVersion: v1,
          fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:mode': {}}, 'f:metadata': {'f:ownerReferences': {'k:{"uid":"3744fe89-a518-4f75-b4f8-91b3162f7456"}': {}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:11Z'}, {apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:finalizers': {.: {}, 'v:"example.com/backup"': {}}}}, manager: backup, operation: Update,
          time: '2027-01-01T04:14:11Z'}], name: config, namespace: v0-2-0-children, ownerReferences: [{apiVersion: stored.example.com/v1,
          kind: App, blockOwnerDeletion: true, controller: true, name: app, uid: 3744fe89-a518-4f75-b4f8-91b3162f7456}],
      resourceVersion: '349', uid: 7d627fd4-2726-410b-81fb-4985951673b5}
    data: {mode: fast}
  service:
    apiVersion: v1
    kind: Service
    metadata: {creationTimestamp: '2027-01-01T04:14:11Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:ownerReferences': {'k:{"uid":"3744fe89-a518-4f75-b4f8-91b3162f7456"}': {}}},
            'f:spec': {'f:clusterIP': {}, 'f:ports': {'k:{"port":80,"protocol":"TCP"}': {.: {}, 'f:port': {}}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:11Z'}], name: web, namespace: v0-2-0-children,
      ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, blockOwnerDeletion: true, controller: true,
          name: app, uid: 3744fe89-a518-4f75-b4f8-91b3162f7456}], resourceVersion: '347', uid: 8d0dc959-8b8b-47b8-828d-e0ac12473e0c}
    spec: {clusterIP: None, clusterIPs: [None], internalTrafficPolicy: Cluster, ipFamilies: [IPv4, IPv6], ipFamilyPolicy: RequireDualStack,
      ports: [{port: 80, protocol: TCP, targetPort: 80}], sessionAffinity: None, type: ClusterIP}
    status: {loadBalancer: {}}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"ConfigMap/config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e","Secret/login":"df6e89ed5a63e5316b5a5fd444adbf5733754810df5c473a024077959b29bf1f"},"introduced":["applyChildren"]}'},
      creationTimestamp: '2027-01-01T04:14:11Z', generation: 3, labels: {team: a}, managedFields: [{apiVersion: apps/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}},
              'f:ownerReferences': {'k:{"uid":"3744fe89-a518-4f75-b4f8-91b3162f7456"}': {}}}, 'f:spec': {'f:selector': {},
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
              'f:labels': {.: {}, 'f:team': {}}}}, manager: user, operation: Update, time: '2027-01-01T04:14:11Z'}],
      name: web, namespace: v0-2-0-children, ownerReferences: [{apiVersion: stored.example.com/v1, kind: App, blockOwnerDeletion: true,
          controller: true, name: app, uid: 3744fe89-a518-4f75-b4f8-91b3162f7456}], resourceVersion: '353', uid: ee615d93-f645-4251-8df7-a9bbc28c6b0d}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:37d72a205799cda97457ed991a00a4b62498330af0ce3694a92a46c0aff0e9b6',
            kubectl.kubernetes.io/restartedAt: then}, labels: {app: web}}, spec: {containers: [{env: [{name: USER,
                  valueFrom: {secretKeyRef: {key: user, name: login}}}], envFrom: [{configMapRef: {name: config}}],
              image: 'app:1', imagePullPolicy: IfNotPresent, name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log,
              terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
          securityContext: {}, terminationGracePeriodSeconds: 30}}}
    status: {availableReplicas: 2, observedGeneration: 3, readyReplicas: 2, replicas: 2, updatedReplicas: 2}
