apiVersion: example.com/v1
kind: Widget
metadata: {name: green}
status:
  conditions:
  - {type: Ready, status: "True"}
