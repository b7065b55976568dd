# The objects that the cases start from, by kind. After an edit here, record every case again.
ConfigMap: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {mode: fast}}
Secret: {apiVersion: v1, kind: Secret, metadata: {name: login}}
ServiceAccount: {apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}
Service: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}
Role: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}}
Gadget: {apiVersion: planner.example.com/v1, kind: Gadget, metadata: {name: one}, spec: {size: 1}}
Deployment:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: app, image: 'app:1'}]}
