description: Removing the UDP port leaves the TCP port of the same number.
requirements: [MU-22]
level: extended
