description: A member that loses its label looks deleted to the watch. It gets the label back, as the same object and with no error.
requirements: [AS-9, AS-10]
