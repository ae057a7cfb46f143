description: >-
  With the merge base set to {} by hand, the plan completes. Nothing then says that the old container was ours,
  so it stays.
requirements: [MU-15]
level: extended
