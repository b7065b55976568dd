apiVersion: v1
kind: Service
spec: {selector: {app: a}, ports: [{port: 80}]}
---
_name: sticky and external
apiVersion: v1
kind: Service
spec:
  ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 53, protocol: UDP}]
  externalIPs: [192.0.2.1]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
---
_name: node port
apiVersion: v1
kind: Service
spec: {type: NodePort, ports: [{port: 80}]}
---
_name: load balancer
apiVersion: v1
kind: Service
spec: {type: LoadBalancer, ports: [{port: 80}]}
---
_name: headless
apiVersion: v1
kind: Service
spec: {clusterIP: None, selector: {app: a}}
---
_name: alias
apiVersion: v1
kind: Service
spec: {type: ExternalName, externalName: example.com}
---
apiVersion: v1
kind: Endpoints
subsets: [{addresses: [{ip: 192.0.2.1, targetRef: {kind: Pod, name: a}}], ports: [{port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
addressType: IPv4
endpoints: [{addresses: [192.0.2.1], conditions: {ready: false}, hints: {forZones: [{name: a}]}}]
ports: [{port: 80}]
---
_name: node hints
_since: "1.34"
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
addressType: IPv4
endpoints: [{addresses: [192.0.2.1], hints: {forNodes: [{name: a}]}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec:
  podSelector: {matchLabels: {app: a}}
  ingress: [{from: [{podSelector: {}}, {ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: 80}]}]
---
_name: egress
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec: {podSelector: {}, egress: [{}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
spec:
  tls: [{hosts: [example.com], secretName: a}]
  rules:
    - host: example.com
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
spec: {controller: example.com/a, parameters: {kind: Settings, name: a}}
---
_since: "1.33"
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.1}
spec: {parentRef: {resource: services, name: a}}
---
_since: "1.33"
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
spec: {cidrs: [198.51.100.0/24]}
