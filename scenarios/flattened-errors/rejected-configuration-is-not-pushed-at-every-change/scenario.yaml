description: >-
  A configuration that Kong has rejected is not pushed again at each change that leaves it as it is, and a Kong that has never
  held one is sent no other.
requirements: [FE-22]
level: extended
