apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: subject, ref: agent}
assertAll:
- celExpr: >-
    agent.status.watches.filter(w, w.resource == 'publishedresources').all(w, has(w.labelSelector) && w.labelSelector.contains('agent='))
- celExpr: >-
    agent.status.watches.filter(w, w.resource == 'apiexports').all(w, has(w.fieldSelector) && w.fieldSelector.contains('metadata.name='))
