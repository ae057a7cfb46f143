description: An HTTPRoute whose backends disagree on an annotation says TranslationError.
requirements: [PC-14]
level: extended
