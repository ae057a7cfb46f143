description: A RepoSync reports a RootSync's object and does not write it. When the RootSync drops it, the RepoSync creates it anew.
requirements: [AS-18, AS-19, AS-23]
