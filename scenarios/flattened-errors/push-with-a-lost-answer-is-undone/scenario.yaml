description: Kong takes a push whose answer is lost. When the change is taken back, Kong is sent the earlier configuration again.
requirements: [FE-20]
level: extended
