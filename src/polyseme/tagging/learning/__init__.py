"""From a user's labelled examples to a model for the method `bayes`."""
