description: A change that leaves the configuration as it is causes no push, and no second Event for a problem that was reported already.
requirements: [FE-21]
level: extended
