description: >-
  An object that is on its way out is not patched and called complete. The step says why it waits, and creates the object once
  it is gone.
requirements: [MU-18, MU-36]
level: extended
