description: A Secret without the konghq.com/credential label makes its consumer Invalid. Adding the label mends it.
requirements: [PC-5]
