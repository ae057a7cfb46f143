description: >-
  A CRD that cannot be read for a while is not reported as missing. A storage version that is not served is not the one that is
  synced, and a namespace that may not be created gives an Event.
requirements: [RR-39, RR-45]
level: extended
