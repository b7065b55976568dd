about: During a pause the ConfigMap was changed, the workload was scaled up, and the change was taken back. The
  baseline is marked as mixed, so the end of the pause rolls.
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
savedAt: '2027-01-01T04:14:08.520Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/pause-restarts: 'true'}, creationTimestamp: '2027-01-01T04:14:06Z', generation: 1,
      managedFields: [{apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}},
          manager: user, operation: Apply, time: '2027-01-01T04:14:06Z'}, {apiVersion: stored.example.com/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {.: {}, 'f:hygiene.dev/pause-restarts': {}}}}, manager: user,
          operation: Update, time: '2027-01-01T04:14:07Z'}], name: app, namespace: v0-3-0-mixed-mark, resourceVersion: '300',
      uid: 41f35b89-f830-499d-8071-2cc1b1df5b88}
    spec: {size: 1}
  config:
    apiVersion: v1
    kind: ConfigMap
    metadata: {creationTimestamp: '2027-01-01T04:14:06Z', managedFields: [{apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:data': {'f:mode': {}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:08Z'}],
      name: config, namespace: v0-3-0-mixed-mark, resourceVersion: '305', uid: 26f03e62-2f34-4b9c-abc4-faa39a80461f}
    data: {mode: fast}
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {annotations: {hygiene.dev/restart-inputs: 'v1:{"inputs":{"config":"25c1b354227764eaff0cc7e3f69b6b8b42ff031555491bf68a0b03be77aedd1e"},"mixed":true,"notes":{"wait":{"at":1798776848,"generation":1,"inputs":"20b4d3ab92eef99c","replicas":1,"since":{},"template":"fb130a44"}}}'},
      creationTimestamp: '2027-01-01T04:14:06Z', generation: 4, managedFields: [{apiVersion: apps/v1, fieldsType: FieldsV1,
          fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-inputs': {}}}, 'f:spec': {'f:selector': {},
              'f:template': {'f:metadata': {'f:annotations': {'f:hygiene.dev/restart-hash': {}}, 'f:labels': {'f:app': {}}},
                'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:envFrom': {}, 'f:image': {}, 'f:name': {},
                      'f:resources': {'f:limits': {'f:cpu': {}}}}}}}}}, manager: operator, operation: Apply, time: '2027-01-01T04:14:08Z'},
        {apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:replicas': {}}}, manager: autoscaler,
          operation: Update, time: '2027-01-01T04:14:08Z'}], name: web, namespace: v0-3-0-mixed-mark, resourceVersion: '306',
      uid: 8de99120-135e-41f8-a2a2-552a0db160f4}
    spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: web}},
      strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}, template: {metadata: {
          annotations: {hygiene.dev/restart-hash: 'v1:a0455add898543fb2342fcf7ba79456d4e632c35af9e2a9aba91a2a75e0c6e1d'},
          labels: {app: web}}, spec: {containers: [{envFrom: [{configMapRef: {name: config}}], image: 'app:1', imagePullPolicy: IfNotPresent,
              name: app, resources: {limits: {cpu: '1'}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}],
          dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
          terminationGracePeriodSeconds: 30}}}
    status: {}
