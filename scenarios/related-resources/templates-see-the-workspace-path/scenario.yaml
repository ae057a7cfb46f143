description: With workspace paths enabled, a naming template sees the path of the primary's workspace, and can shorten a hash to a given length.
requirements: [RR-15, RR-25]
level: extended
exclusive: the stand-in has one LogicalCluster for all workspaces
