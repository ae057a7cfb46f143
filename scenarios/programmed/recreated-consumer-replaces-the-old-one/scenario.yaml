description: A consumer that is deleted and at once recreated under its name is a new object, and Kong gets the new one.
requirements: [PC-8]
