description: >-
  An object that a RootSync takes between a RepoSync's read and its write keeps the RootSync's content, and the RepoSync
  reports the conflict.
requirements: [AS-18, AS-38]
level: extended
