description: A new target for the UDP port does not land on the TCP port of the same number.
requirements: [MU-22]
level: extended
