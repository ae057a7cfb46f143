description: >-
  A finalizer that another controller puts on the sync while the subject adds its own is kept. The sync's inventory goes when
  it is deleted.
requirements: [AS-17, AS-38]
level: extended
