description: An object annotated "detach" stays when it leaves the source, and loses the label.
requirements: [AS-15, AS-16]
