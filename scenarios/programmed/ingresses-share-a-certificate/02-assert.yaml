apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: cart}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    snis: [shop.example, www.shop.example]
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Kong, name: kong, ref: kong}
assertAll:
- celExpr: size(kong.status.names.certificates) == 1
