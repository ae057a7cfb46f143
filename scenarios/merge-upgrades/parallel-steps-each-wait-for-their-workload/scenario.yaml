description: >-
  In a parallel phase, each kind of workload holds back only its own step, when it is new and when it changes. A complete step
  is not run again, a serial phase waits, and a plan that is overtaken ends.
requirements: [MU-30, MU-32, MU-33]
level: extended
