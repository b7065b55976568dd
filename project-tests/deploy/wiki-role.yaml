apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: wiki-operator}
rules:
  - {apiGroups: [example.com], resources: [wikis], verbs: [get, list, watch, patch]}
  - {apiGroups: [example.com], resources: [wikis/status], verbs: [patch]}
  - {apiGroups: [example.com], resources: [wikis/finalizers], verbs: [update]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [apps], resources: [statefulsets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [pods, persistentvolumeclaims], verbs: [list]}
