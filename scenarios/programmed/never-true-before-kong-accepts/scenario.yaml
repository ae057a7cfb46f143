description: A new consumer is not True while every push fails, and turns True after the first that succeeds.
requirements: [PC-3]
