description: >-
  A replica count that nobody has changed goes when the manifest drops it. A StatefulSet that updates only on deletion does not
  hold up the upgrade.
requirements: [MU-1, MU-25]
level: extended
