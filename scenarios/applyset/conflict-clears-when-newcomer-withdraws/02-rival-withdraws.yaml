# The rival keeps another ConfigMap, so that dropping a whole kind cannot be what clears the error.
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: rival}
spec:
  revision: c2
  files:
  - name: rival-anchor.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: rival-anchor}}]
