apiVersion: v1
kind: ConfigMap
metadata: {name: dump-sql}
data: {language: sql}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: upload-sh}
data: {language: sh}
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-draft}
status: {verdict: Holds}
