description: >-
  Kong holds every field of a programmed consumer's credentials. Two consumers may be in one ACL group, and may have different
  custom IDs.
requirements: [PC-22]
level: extended
