apiVersion: v1
kind: Namespace
metadata:
  name: kafka-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kafka-operator
  namespace: kafka-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kafka-operator
rules:
  # The patch is for a cluster's record of its children's kinds.
  - apiGroups: [kafka.hygiene.dev]
    resources: [kafkas]
    verbs: [get, list, watch, patch]
  # Some clusters ask for this before they accept a controller reference.
  - apiGroups: [kafka.hygiene.dev]
    resources: [kafkas/finalizers]
    verbs: [update]
  - apiGroups: [kafka.hygiene.dev]
    resources: [kafkas/status]
    verbs: [patch]
  # An apply that creates an object needs both create and patch.
  - apiGroups: [""]
    resources: [configmaps, secrets, services]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch]
  # The entity operator is the only child that the operator ever deletes.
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
  name: kafka-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kafka-operator}
subjects:
  - {kind: ServiceAccount, name: kafka-operator, namespace: kafka-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leader-election
  namespace: kafka-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: leader-election
  namespace: kafka-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects:
  - {kind: ServiceAccount, name: kafka-operator, namespace: kafka-system}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kafka-operator
  namespace: kafka-system
spec:
  # One leads, and the other stands by.
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: kafka-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kafka-operator}
    spec:
      serviceAccountName: kafka-operator
      containers:
        - name: operator
          # Yours to build: a Java 17 runtime and target/kafka.jar.
          image: example.com/kafka-operator:0.3.0
          command: [java, -jar, /kafka.jar]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
