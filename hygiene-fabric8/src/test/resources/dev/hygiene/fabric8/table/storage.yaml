apiVersion: v1
kind: PersistentVolumeClaim
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: a}
  dataSourceRef: {kind: PersistentVolumeClaim, name: a}
---
_name: csi
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: example.com, volumeHandle: a, nodeStageSecretRef: {name: a, namespace: a}}
---
_name: local
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}
---
_name: hostPath
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /a}
---
_name: azureDisk
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureDisk: {diskName: a, diskURI: "https://example.com/a.vhd"}
---
_name: glusterfs
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  glusterfs: {endpoints: a, path: a}
---
_name: rbd
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  rbd: {monitors: [a], image: a}
---
_name: iscsi
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 1}
---
_name: cinder
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cinder: {volumeID: a}
---
_name: cephfs
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cephfs: {monitors: [a]}
---
_name: flexVolume
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flexVolume: {driver: example.com/a}
---
_name: azureFile
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureFile: {secretName: a, shareName: a}
---
_name: scaleIO
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}
---
_name: storageos
apiVersion: v1
kind: PersistentVolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageos: {volumeName: a}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
provisioner: example.com/a
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
spec: {attacher: example.com, nodeName: a, source: {persistentVolumeName: a}}
---
_name: inline
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
spec:
  attacher: example.com
  nodeName: a
  source:
    inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: example.com, volumeHandle: a}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
spec: {tokenRequests: [{audience: a}]}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
spec: {drivers: [{name: example.com, nodeID: a, allocatable: {count: 1}}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
storageClassName: a
capacity: 1Gi
---
_since: "1.34"
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
driverName: example.com
parameters: {a: a}
