description: A programmed consumer that is recreated with an error is never True, and ends Invalid.
requirements: [PC-8, PC-6]
