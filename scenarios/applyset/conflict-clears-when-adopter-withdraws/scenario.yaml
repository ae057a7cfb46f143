description: When a RootSync drops what it took from a RepoSync, the RepoSync gets it back and its error clears, without a new commit.
requirements: [AS-23]
