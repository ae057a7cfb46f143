apiVersion: configuration.konghq.com/v1
kind: KongPlugin
metadata: {name: acl}
config: {allow: null}
