"""`fast` and `accurate` for the wordnets of other languages, whose synsets are Princeton's.

`entries` looks a word up, `evidence` turns that into candidates with features, and `scoring` finds
a text's words and weighs their candidates in context.
"""
