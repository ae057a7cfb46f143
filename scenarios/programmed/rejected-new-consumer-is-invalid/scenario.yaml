description: A new consumer that Kong rejects is Invalid, and turns True when it is mended.
requirements: [PC-6]
