description: >-
  Abandoning an object leaves a managed-by label that another tool has set since, and a label of the user's that has the
  reconciler's name as its value.
requirements: [AS-16]
level: extended
