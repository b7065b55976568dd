# Pod specs that are valid in every kind of workload.
_name: containers
apiVersion: v1
kind: PodTemplate
template:
  metadata:
    labels: {app: a}
    annotations: {note: a}
  spec:
    serviceAccountName: robot
    initContainers: [{name: init, image: "init"}]
    containers:
      - name: main
        image: registry.example:5000/main:1.2
        args: [serve]
        ports: [{containerPort: 80}, {name: dns, containerPort: 53, protocol: UDP}]
        resources:
          limits: {cpu: "1", memory: 1Gi}
          requests: {cpu: 100m, memory: 1Gi}
---
_name: environment
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers:
      - name: main
        image: main:latest
        envFrom: [{configMapRef: {name: a}}, {prefix: S_, secretRef: {name: a}}]
        env:
          - {name: A, value: a}
          - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          - {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
          - {name: D, valueFrom: {configMapKeyRef: {name: a, key: a}}}
          - {name: E, valueFrom: {secretKeyRef: {name: a, key: a}}}
---
_name: probes
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers:
      - name: main
        image: main@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
        livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: A, value: a}]}}
        readinessProbe: {tcpSocket: {port: http}}
        startupProbe: {grpc: {port: 81}}
        lifecycle:
          postStart: {exec: {command: [start]}}
          preStop: {httpGet: {port: 80}}
---
_name: security
apiVersion: v1
kind: PodTemplate
template:
  spec:
    automountServiceAccountToken: false
    securityContext:
      runAsUser: 1000
      sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
      seccompProfile: {type: RuntimeDefault}
      windowsOptions: {runAsUserName: a}
    containers:
      - name: main
        image: main:1
        securityContext: {capabilities: {drop: [ALL]}, seLinuxOptions: {level: s0}}
---
_name: placement
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1"}]
    nodeSelector: {disk: ssd}
    tolerations: [{key: a, operator: Exists}]
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [a]}]}}
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, podAffinityTerm: {topologyKey: zone, namespaceSelector: {}}}
---
_name: network
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1"}]
    os: {name: linux}
    imagePullSecrets: [{name: a}]
    hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
    dnsConfig: {options: [{name: ndots, value: "2"}]}
    readinessGates: [{conditionType: example.com/ready}]
    schedulingGates: [{name: example.com/wait}]
---
_name: volumes
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers:
      - name: main
        image: main:1
        volumeMounts: [{name: a, mountPath: /a}]
        volumeDevices: [{name: e, devicePath: /dev/e}]
    volumes:
      - {name: a, emptyDir: {}}
      - {name: b, hostPath: {path: /b}}
      - {name: c, secret: {secretName: a, items: [{key: a, path: a}]}}
      - {name: d, configMap: {name: a}}
      - {name: e, persistentVolumeClaim: {claimName: a}}
      - {name: f, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
      - {name: g, csi: {driver: example.com}}
      - {name: h}
---
_name: projected and ephemeral volumes
apiVersion: v1
kind: PodTemplate
template:
  spec:
    serviceAccountName: robot
    containers: [{name: main, image: "main:1"}]
    volumes:
      - name: a
        projected:
          sources:
            - secret: {name: a}
            - configMap: {name: a}
            - serviceAccountToken: {path: token}
            - downwardAPI:
                items: [{path: a, resourceFieldRef: {containerName: main, resource: limits.cpu}}]
      - name: b
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
_name: cloud volumes
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1"}]
    volumes:
      - {name: a, gcePersistentDisk: {pdName: a, readOnly: true}}
      - {name: b, awsElasticBlockStore: {volumeID: a}}
      - {name: c, azureDisk: {diskName: a, diskURI: "https://example.com/a.vhd"}}
      - {name: d, azureFile: {secretName: a, shareName: a}}
      - {name: e, cinder: {volumeID: a}}
      - {name: f, vsphereVolume: {volumePath: a}}
      - {name: g, photonPersistentDisk: {pdID: a}}
      - {name: h, portworxVolume: {volumeID: a}}
      - {name: i, gitRepo: {repository: a}}
      - {name: j, flexVolume: {driver: example.com/a}}
---
_name: network volumes
apiVersion: v1
kind: PodTemplate
template:
  spec:
    containers: [{name: main, image: "main:1"}]
    volumes:
      - {name: a, nfs: {server: a, path: /a}}
      - {name: b, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 1}}
      - {name: c, glusterfs: {endpoints: a, path: a}}
      - {name: d, rbd: {monitors: [a], image: a}}
      - {name: e, cephfs: {monitors: [a]}}
      - {name: f, flocker: {datasetName: a}}
      - {name: g, fc: {wwids: [a]}}
      - {name: h, quobyte: {registry: "a:1", volume: a}}
      - {name: i, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
      - {name: j, storageos: {volumeName: a}}
