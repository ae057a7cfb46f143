description: >-
  A Service's UDP port gets a new target and a container's is removed. The TCP ports of the same number stay as
  they are.
requirements: [MU-22]
level: extended
