description: A RepoSync reports another RepoSync's object and does not write it. When the owner drops it, the newcomer creates it anew.
requirements: [AS-18, AS-19, AS-23]
