apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop, ref: shop}
- {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: alice, ref: alice}
assertAll:
- celExpr: >-
    kong.status.entities.routes.map(e, e.tags) == [
    ['k8s-name:shop', 'k8s-namespace:{{ .Namespace }}', 'k8s-kind:Ingress', 'k8s-uid:' + shop.metadata.uid,
    'k8s-group:networking.k8s.io', 'k8s-version:v1']]
- celExpr: >-
    kong.status.entities.consumers.map(e, e.tags) == [
    ['k8s-name:alice', 'k8s-namespace:{{ .Namespace }}', 'k8s-kind:KongConsumer', 'k8s-uid:' + alice.metadata.uid,
    'k8s-group:configuration.konghq.com', 'k8s-version:v1', 'team-a', 'gold']]
