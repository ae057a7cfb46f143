apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: plan, ref: plan}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: template, ref: template}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: task, ref: task}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: parameter, ref: parameter}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: nameless, ref: nameless}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: kindless, ref: kindless}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: versionless, ref: versionless}
- {apiVersion: kudo.dev/v1beta1, kind: Instance, name: label, ref: label}
assertAll:
- celExpr: >-
    [plan, template, task, parameter, nameless, kindless, versionless, label].all(i,
    i.status.planStatus.deploy.status == 'FATAL_ERROR')
