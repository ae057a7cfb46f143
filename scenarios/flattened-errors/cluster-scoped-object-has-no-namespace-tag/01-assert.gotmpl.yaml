apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
- {apiVersion: configuration.konghq.com/v1, kind: KongClusterPlugin, name: "{{ .Namespace }}", ref: cors}
assertAll:
- celExpr: >-
    kong.status.entities.plugins.map(e, e.tags) == [
    ['k8s-name:{{ .Namespace }}', 'k8s-kind:KongClusterPlugin', 'k8s-uid:' + cors.metadata.uid,
    'k8s-group:configuration.konghq.com', 'k8s-version:v1']]
