apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c3
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {state: Running}
