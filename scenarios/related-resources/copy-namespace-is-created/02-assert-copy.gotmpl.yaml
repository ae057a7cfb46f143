apiVersion: example.com/v1
kind: CronTab
metadata:
  name: copy-of-nightly
  namespace: "{{ .Namespace }}-2"
spec: {image: backup}
