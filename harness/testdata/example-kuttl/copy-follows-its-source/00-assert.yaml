apiVersion: v1
kind: Secret
metadata: {name: settings}
data: {colour: cmVk} # red
