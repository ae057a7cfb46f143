apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-created}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: stowaway}
  never: >-
    !deleted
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
  - name: stowaway.yaml
    objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: stowaway
        labels: {applyset.kubernetes.io/part-of: applyset-kdySOVBWs584aaOTmku9Ul1xDuN7LXBjs-R96jQcisk-v1}
