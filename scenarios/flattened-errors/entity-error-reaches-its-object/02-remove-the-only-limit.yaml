apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: limit}
config: {minute: null}
