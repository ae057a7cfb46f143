apiVersion: "{{ .Namespace }}.example.com/v1"
kind: Note
metadata: {name: reminder}
status: {phase: Open}
