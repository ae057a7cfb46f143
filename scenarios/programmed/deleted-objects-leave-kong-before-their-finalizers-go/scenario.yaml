description: A consumer and an HTTPRoute leave Kong when they are deleted, although another controller's finalizer still holds them.
requirements: [PC-23]
level: extended
