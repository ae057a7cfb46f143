description: >-
  A schema has the versions that were chosen, and stores the CRD's storage version or else the newest served one. A version
  that the CRD lacks is reported.
requirements: [RR-5, RR-45]
level: extended
