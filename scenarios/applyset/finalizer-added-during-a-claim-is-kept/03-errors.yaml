apiVersion: kpt.dev/v1alpha1
kind: ResourceGroup
metadata: {name: team}
