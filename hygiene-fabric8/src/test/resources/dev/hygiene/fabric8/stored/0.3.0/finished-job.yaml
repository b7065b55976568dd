about: A Job completed and was deleted after its time to live. Only the record on the owner keeps it from running
  again.
operator: {applyChildren: true}
desired:
  job: {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {ttlSecondsAfterFinished: 1, template: {
        spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1'}]}}}}
upgradeWrites: []
edits:
- {desired: {job: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:2'}]}}}}},
  writes: [PATCH jobs/migrate]}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:16.433Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {annotations: {hygiene.dev/children-db03b13c: 'v1:batch/v1/Job', hygiene.dev/jobs-db03b13c-9d1ad795: 'v1:v0-3-0-finished-job/migrate=0bfd1ca0ef8e44e3a2e8afcbe1b1f6d0:COMPLETE:1798776555'},
      creationTimestamp: '2027-01-01T04:14:14Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:14Z'},
        {apiVersion: stored.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {.: {},
                'f:hygiene.dev/children-db03b13c': {}, 'f:hygiene.dev/jobs-db03b13c-9d1ad795': {}}}}, manager: operator,
          operation: Update, time: '2027-01-01T04:14:14Z'}], name: app, namespace: v0-3-0-finished-job, resourceVersion: '402',
      uid: f5daf340-ae44-4955-bbe8-54cf7b0b62a5}
    spec: {size: 1}
