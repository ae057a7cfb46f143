apiVersion: v1
kind: ConfigMap
metadata:
  name: foreign
  labels: {applyset.kubernetes.io/part-of: applyset-kdySOVBWs584aaOTmku9Ul1xDuN7LXBjs-R96jQcisk-v1}
data: {owner: kubectl}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: foreign}
  always: >-
    !deleted && object.metadata.resourceVersion == first.metadata.resourceVersion
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: team}}]
  - name: foreign.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: foreign}, data: {owner: team}}]
