description: A template that does not render is a fatal step, and the sound template beside it is not applied.
requirements: [MU-17]
