# What "create KIND" starts from.
Deployment:
  apiVersion: apps/v1
  spec: &web
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: &pod
        containers: [{name: app, image: v1, ports: [{name: http, containerPort: 8080}]}]
ReplicaSet: {apiVersion: apps/v1, spec: *web}
StatefulSet: {apiVersion: apps/v1, spec: *web}
DaemonSet: {apiVersion: apps/v1, spec: *web}
Pod: {apiVersion: v1, spec: *pod}
Job:
  apiVersion: batch/v1
  spec: &job
    template: {spec: {restartPolicy: Never, containers: [{name: app, image: v1}]}}
CronJob: {apiVersion: batch/v1, spec: {schedule: "0 0 1 1 *", jobTemplate: {spec: *job}}}
Service: {apiVersion: v1, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}
PersistentVolumeClaim: {apiVersion: v1, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
PersistentVolume: {apiVersion: v1, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 5Gi}, storageClassName: $NS, hostPath: {path: /data}}}
StorageClass: {apiVersion: storage.k8s.io/v1, provisioner: example.com/disks}
PodDisruptionBudget: {apiVersion: policy/v1, spec: {selector: {matchLabels: {app: web}}}}
HorizontalPodAutoscaler: {apiVersion: autoscaling/v2, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
ClusterRole: {apiVersion: rbac.authorization.k8s.io/v1}
ControllerRevision: {apiVersion: apps/v1}
EndpointSlice: {apiVersion: discovery.k8s.io/v1}
Endpoints: {apiVersion: v1}
ResourceQuota: {apiVersion: v1}
ServiceAccount: {apiVersion: v1}
ConfigMap: {apiVersion: v1}
Secret: {apiVersion: v1}
Namespace: {apiVersion: v1}
Node: {apiVersion: v1}
