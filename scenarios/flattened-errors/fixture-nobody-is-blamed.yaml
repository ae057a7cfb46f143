# A failed push may be reported on the controller's Pod, and nowhere else.
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: nobody-is-blamed}
spec:
  objects: {apiVersion: v1, kind: Event}
  never: object.type == 'Warning' && object.involvedObject.kind != 'Pod'
