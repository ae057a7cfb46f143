description: A deleted sync stays for as long as one of its members cannot be abandoned.
requirements: [AS-17, AS-36]
level: extended
