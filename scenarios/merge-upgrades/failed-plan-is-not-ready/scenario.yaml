description: An Instance does not report Ready while its latest plan has failed.
requirements: [MU-19]
level: extended
