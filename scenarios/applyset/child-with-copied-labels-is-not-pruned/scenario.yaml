description: A controller's child that copies the marks of a member is no member, and survives a prune (kubernetes-sigs/kro#1153).
requirements: [AS-14]
level: extended
