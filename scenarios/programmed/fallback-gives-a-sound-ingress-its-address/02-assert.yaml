apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
---
apiVersion: v1
kind: Event
type: Normal
reason: FallbackKongConfigurationSucceeded
involvedObject: {kind: Pod}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-address-while-broken}
status: {verdict: Holds}
