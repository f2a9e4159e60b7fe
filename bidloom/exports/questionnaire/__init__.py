"""The buyer's own Excel questionnaire, returned with the answers in it."""
