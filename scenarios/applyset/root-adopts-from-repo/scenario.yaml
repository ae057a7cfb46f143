description: A RootSync takes a RepoSync's object over, and the RepoSync reports it. When the RepoSync drops it, it stays and the error clears.
requirements: [AS-18, AS-19, AS-23]
