about: A platform added an item to a shared atomic list. Only the record of shared items says which item is ours.
operator: {shareList: [.imagePullSecrets]}
desired:
  account: {apiVersion: v1, kind: ServiceAccount, metadata: {name: app}, imagePullSecrets: [{name: ours}]}
upgradeWrites: []
edits:
- {desired: {account: {imagePullSecrets: [{name: new}]}}, then: {account: {imagePullSecrets: [{name: new}, {name: theirs}]}}}
# Release 0.3.0 stored what follows. Never edit it.
savedAt: '2027-01-01T04:14:14.200Z'
stored:
  owner:
    apiVersion: stored.example.com/v1
    kind: App
    metadata: {creationTimestamp: '2027-01-01T04:14:14Z', generation: 1, managedFields: [{apiVersion: stored.example.com/v1,
          fieldsType: FieldsV1, fieldsV1: {'f:spec': {.: {}, 'f:size': {}}}, manager: user, operation: Apply, time: '2027-01-01T04:14:14Z'}],
      name: app, namespace: v0-3-0-shared-items, resourceVersion: '393', uid: a610f0f9-1113-4f22-9f4c-1cdf0b93d5ae}
    spec: {size: 1}
  account:
    apiVersion: v1
    kind: ServiceAccount
    metadata: {annotations: {hygiene.dev/shared-items-db03b13c: 'v1:{".imagePullSecrets":["c5e716410571"]}'}, creationTimestamp: '2027-01-01T04:14:14Z',
      managedFields: [{apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:annotations': {'f:hygiene.dev/shared-items-db03b13c': {}}}},
          manager: operator, operation: Apply, time: '2027-01-01T04:14:14Z'}, {apiVersion: v1, fieldsType: FieldsV1,
          fieldsV1: {'f:imagePullSecrets': {}}, manager: platform, operation: Update, time: '2027-01-01T04:14:14Z'}],
      name: app, namespace: v0-3-0-shared-items, resourceVersion: '395', uid: 98235933-bbe1-49f1-b569-5bc2b22076c1}
    imagePullSecrets: [{name: ours}, {name: theirs}]
