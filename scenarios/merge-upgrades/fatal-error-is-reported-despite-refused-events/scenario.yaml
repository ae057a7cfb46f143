description: >-
  An Event or a status that fails with 500 is sent again. An Event that can never be written does not keep the failure out of
  the status.
requirements: [MU-17, MU-18]
level: extended
