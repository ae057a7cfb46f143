description: When a workspace is deleted, the copies of its objects go and so does the workspace. Another workspace is still served.
requirements: [RR-19, RR-52]
level: extended
needsKcp: the stand-in has no workspace to delete
workspaces: [second]
