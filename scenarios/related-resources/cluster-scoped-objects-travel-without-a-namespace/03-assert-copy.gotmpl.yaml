apiVersion: "{{ .Namespace }}.example.com/v1"
kind: Zone
metadata: {name: north}
status: {from: kcp}
