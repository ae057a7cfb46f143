# Five Secrets that nothing uses. The subject sees each in turn.
apiVersion: v1
kind: Secret
metadata: {name: unused-1}
---
apiVersion: v1
kind: Secret
metadata: {name: unused-2}
---
apiVersion: v1
kind: Secret
metadata: {name: unused-3}
---
apiVersion: v1
kind: Secret
metadata: {name: unused-4}
---
apiVersion: v1
kind: Secret
metadata: {name: unused-5}
