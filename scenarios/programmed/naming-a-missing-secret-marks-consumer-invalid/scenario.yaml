description: A programmed consumer that comes to name a missing Secret turns Invalid, even if Kong's configuration stays the same.
requirements: [PC-8, PC-4]
