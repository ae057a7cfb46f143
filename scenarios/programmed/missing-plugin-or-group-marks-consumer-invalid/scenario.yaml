description: A consumer that names a plugin or a consumer group that does not exist is Invalid.
requirements: [PC-5]
