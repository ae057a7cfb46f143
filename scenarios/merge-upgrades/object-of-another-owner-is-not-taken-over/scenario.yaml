description: An upgrade that declares an object which another Instance controls ends in a fatal error, and leaves that object as it is.
requirements: [MU-31]
level: extended
