apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: child, ref: child}
- {apiVersion: v1, kind: ConfigMap, name: anchor, ref: anchor}
assertAll:
- celExpr: child.metadata.labels['applyset.kubernetes.io/part-of'] == anchor.metadata.labels['applyset.kubernetes.io/part-of']
