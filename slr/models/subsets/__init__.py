"""Best subsets of the columns of a linear model, as in R's leaps package."""
