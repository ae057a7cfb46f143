apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: merge.reconform.test/v1, kind: Widget, name: web, ref: widget}
assertAll:
- celExpr: >-
    widget.spec.settings == {'mode': 'fast', 'note': 'mine'}
- celExpr: widget.spec.size == 3
