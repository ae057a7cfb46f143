description: A manifest that stops declaring env and nodeSelector takes only its own entries out of them.
requirements: [MU-24]
level: extended
