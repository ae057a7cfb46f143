description: A consumer whose credential Secret is missing is Invalid, and turns True when the Secret appears.
requirements: [PC-4]
