description: A claim that an admin adds, and a finalizer that another controller adds, between the agent's read and its write survive that write.
requirements: [RR-46]
level: extended
