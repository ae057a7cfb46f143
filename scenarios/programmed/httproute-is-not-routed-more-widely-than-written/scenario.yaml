description: A filter or a query match is carried out, or the route says that it is not programmed. It is never dropped in silence.
requirements: [PC-19]
level: extended
