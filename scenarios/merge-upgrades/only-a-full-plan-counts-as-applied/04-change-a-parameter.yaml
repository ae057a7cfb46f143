apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec: {parameters: {SIZE: "2"}}
