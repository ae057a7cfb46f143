description: A consumer that Kong accepts is True, with the reason Programmed.
requirements: [PC-1]
