apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, name: bob}
