description: A Service keeps the node port that it was given, even when the port gets another number.
requirements: [MU-2]
