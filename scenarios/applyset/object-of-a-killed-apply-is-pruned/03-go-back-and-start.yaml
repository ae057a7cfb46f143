apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: hold}
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c3
  files:
  - name: anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: anchor}}]
  - name: settings.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: team}}]
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {state: Running}
