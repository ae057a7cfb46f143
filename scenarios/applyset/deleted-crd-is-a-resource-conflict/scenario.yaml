description: Deleting the CRD under a declared custom resource is reported as a resource conflict, not as a dispute about ownership.
requirements: [AS-24]
level: extended
