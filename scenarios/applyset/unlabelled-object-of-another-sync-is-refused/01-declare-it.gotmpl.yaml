apiVersion: v1
kind: ConfigMap
metadata:
  name: foreign
  annotations:
    configsync.gke.io/manager: "{{ .Namespace }}_rival"
    configsync.gke.io/resource-id: "_configmap_{{ .Namespace }}_foreign"
    configmanagement.gke.io/managed: enabled
    config.k8s.io/owning-inventory: "{{ .Namespace }}_rival"
data: {owner: rival}
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: foreign.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: foreign}, data: {owner: team}}]
