"""The results for which the guide was written."""

HEADLINE_RESULTS = (
    "normal-equation",
    "mle-is-least-squares",
    "logistic-gradient",
    "bernoulli-natural-parameters",
    "gaussian-natural-parameters",
    "multinomial-coefficient",
    "lda-direction",
    "pca-eigenvector",
)
