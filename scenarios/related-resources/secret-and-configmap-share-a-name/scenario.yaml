description: A Secret and a ConfigMap of one name are remembered apart, so each is sent only its own changes.
requirements: [RR-21, RR-37]
level: extended
