description: An HTTPRoute that was Programmed is no longer so once Kong rejects an edit of it, and is again once it is mended.
requirements: [PC-8, PC-14]
level: extended
