apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-address}
- {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: bob}
- {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: dave}
