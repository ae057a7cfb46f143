apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: apps/v1, kind: Deployment, name: web, ref: web}
- {apiVersion: v1, kind: Service, name: web, ref: service}
assertAll:
- celExpr: size(web.spec.template.spec.containers[0].resources) == 0
- celExpr: service.spec.ports.map(p, [p.protocol, p.appProtocol]) == [['UDP', 'dns']]
