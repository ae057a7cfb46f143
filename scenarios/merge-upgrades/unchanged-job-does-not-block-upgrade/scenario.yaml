description: A Job that is the same in both versions is neither refused nor run again.
requirements: [MU-9]
level: extended
