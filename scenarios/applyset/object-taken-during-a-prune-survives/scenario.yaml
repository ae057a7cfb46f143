description: An object that another sync takes between the subject's read and its delete is not deleted.
requirements: [AS-31, AS-38]
level: extended
