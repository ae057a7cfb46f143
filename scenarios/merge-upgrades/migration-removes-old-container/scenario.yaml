description: >-
  With consent, the merge base is rebuilt from the old version. Its container goes, while the UID and an
  injected sidecar stay.
requirements: [MU-16]
level: extended
features: [migration]
