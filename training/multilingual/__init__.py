"""The adapter that turns a multilingual sentence encoder into a sense and part-of-speech tagger."""
