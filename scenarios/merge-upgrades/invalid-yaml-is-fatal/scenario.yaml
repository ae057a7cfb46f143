description: >-
  A template that renders to something other than YAML is a fatal step, and its sound first document is not
  applied.
requirements: [MU-17]
