apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
- {apiVersion: v1, kind: Service, name: web, ref: web}
- {apiVersion: configuration.konghq.com/v1, kind: KongPlugin, name: limit, ref: limit}
- {apiVersion: v1, kind: Secret, name: alice-key, ref: key}
assertAll:
- celExpr: >-
    kong.status.entities.services.map(e, e.tags) == [
    ['k8s-name:web', 'k8s-namespace:{{ .Namespace }}', 'k8s-kind:Service', 'k8s-uid:' + web.metadata.uid,
    'k8s-version:v1']]
- celExpr: kong.status.entities.upstreams.map(e, e.tags) == kong.status.entities.services.map(e, e.tags)
- celExpr: >-
    kong.status.entities.plugins.map(e, e.tags) == [
    ['k8s-name:limit', 'k8s-namespace:{{ .Namespace }}', 'k8s-kind:KongPlugin', 'k8s-uid:' + limit.metadata.uid,
    'k8s-group:configuration.konghq.com', 'k8s-version:v1']]
- celExpr: >-
    kong.status.entities.keyauth_credentials.map(e, e.tags) == [
    ['k8s-name:alice-key', 'k8s-namespace:{{ .Namespace }}', 'k8s-kind:Secret', 'k8s-uid:' + key.metadata.uid,
    'k8s-version:v1']]
