apiVersion: v1
kind: Namespace
metadata:
  name: tunnel-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tunnel-operator
  namespace: tunnel-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tunnel-operator
rules:
  # The patch is for a tunnel's record of its children's kinds, and for a binding's finalizer and DNS records.
  - apiGroups: [tunnels.hygiene.dev]
    resources: [tunnels, tunnelbindings]
    verbs: [get, list, watch, patch]
  - apiGroups: [tunnels.hygiene.dev]
    resources: [tunnels/status, tunnelbindings/status]
    verbs: [patch]
  # Some clusters ask for this before they accept a controller reference.
  - apiGroups: [tunnels.hygiene.dev]
    resources: [tunnels/finalizers]
    verbs: [update]
  # An apply that creates an object needs both create and patch.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  # Their start times tell what pods have read, where a workload cannot show it.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: tunnel-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: tunnel-operator}
subjects:
  - {kind: ServiceAccount, name: tunnel-operator, namespace: tunnel-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leader-election
  namespace: tunnel-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: leader-election
  namespace: tunnel-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects:
  - {kind: ServiceAccount, name: tunnel-operator, namespace: tunnel-system}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunnel-operator
  namespace: tunnel-system
spec:
  # One leads, and the other stands by.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: tunnel-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tunnel-operator}
    spec:
      serviceAccountName: tunnel-operator
      containers:
        - name: operator
          # Yours to build: a Java 17 runtime and target/tunnel-binding.jar.
          image: example.com/tunnel-binding:0.3.0
          command: [java, -jar, /tunnel-binding.jar]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
