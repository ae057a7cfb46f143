apiVersion: apps/v1
kind: Deployment
metadata: {name: paused}
status: {observedGeneration: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
status: {replicas: 2, updatedReplicas: 1, availableReplicas: 1}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
status: {observedGeneration: 2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: new-web}
status: {replicas: 1, updatedReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: new-db}
status: {updatedReplicas: 1}
