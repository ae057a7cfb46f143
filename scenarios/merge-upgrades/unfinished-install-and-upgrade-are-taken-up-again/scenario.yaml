description: >-
  A change after a failed install runs deploy again, and one after a failed upgrade runs upgrade again. A mistyped field and a
  malformed list are fatal, each with its Event.
requirements: [MU-20, MU-29, MU-35]
level: extended
