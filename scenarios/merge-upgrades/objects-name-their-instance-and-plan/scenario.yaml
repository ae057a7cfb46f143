description: >-
  An object is labelled with its Instance, is controlled by it, and names the plan run that last applied it.
requirements: [MU-9]
level: extended
