description: >-
  A write that is told again and again that its object exists is a resource conflict. Once that is over, a single failure of a
  later commit does not reach the status.
requirements: [AS-24, AS-36]
level: extended
