description: >-
  While the CRD of a commit cannot be written, its custom resource is neither written nor reported as unknown. That holds for a
  new CRD and for a changed one.
requirements: [AS-35, AS-37]
level: extended
