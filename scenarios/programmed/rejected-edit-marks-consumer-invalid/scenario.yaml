description: A programmed consumer turns Invalid, at its new generation, when Kong rejects an edit to it.
requirements: [PC-6, PC-7]
