description: A consumer created while no controller runs is Unknown, and is programmed when one starts.
requirements: [PC-2, PC-1]
level: extended
