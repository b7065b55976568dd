apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: site-operator
rules:
  - {apiGroups: [check.hygiene.dev], resources: [sites, sites/status], verbs: [list, patch]}
  - {apiGroups: [""], resources: [configmaps, secrets, services, persistentvolumeclaims], verbs: [get, create, patch, delete]}
  - {apiGroups: [apps, batch, scheduling.k8s.io], resources: [deployments, jobs, priorityclasses], verbs: [get, create, patch, delete]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: site-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: site-operator}
subjects:
  - {kind: ServiceAccount, name: site-operator, namespace: sites}
---
# Bound to nobody, so the operator does not get it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-viewer
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list]}
