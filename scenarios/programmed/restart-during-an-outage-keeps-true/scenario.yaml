description: A controller that starts while every push fails knows nothing about a consumer yet, and leaves it True.
requirements: [PC-10]
