apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: "widgets.{{ .Namespace }}.example.test"}
