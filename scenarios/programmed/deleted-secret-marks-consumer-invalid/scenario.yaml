description: A programmed consumer turns Invalid when its credential Secret is deleted, and the key leaves Kong.
requirements: [PC-4]
