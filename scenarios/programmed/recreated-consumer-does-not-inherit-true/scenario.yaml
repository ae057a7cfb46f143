description: A consumer that is recreated while every push fails is not True on the strength of the one that it replaced.
requirements: [PC-8, PC-3]
