"""The sampling distribution of a slope, from simulated data. The draws are R's, digit for digit."""

import matplotlib.pyplot as plt
import numpy as np

from slr import coef, dnorm, lines, lm, rnorm, runif, sd, set_seed, show

# set.seed(306)
set_seed(306)
# height <- runif(60, 1.5, 2)
height = runif(60, 1.5, 2)

# slopes <- replicate(2000, {
#   weight <- -166 + 140 * height + rnorm(60, sd = 5)
#   coef(lm(weight ~ height))["height"]
# })
slopes = []
for _ in range(2000):
    weight = -166 + 140 * height + rnorm(60, sd=5)
    slopes.append(coef(lm("weight ~ height"))["height"])

# theory <- 5 / sqrt(sum((height - mean(height))^2))
theory = 5 / np.sqrt(sum((height - height.mean()) ** 2))
# c(mean(slopes), sd(slopes), theory)
show([np.mean(slopes), sd(slopes), theory])

# hist(slopes, breaks = 40, freq = FALSE)
plt.hist(slopes, bins=40, density=True, color="lightgray", edgecolor="black")
plt.gca().set(xlabel="slope", ylabel="Density")
# curve(dnorm(x, 140, theory), add = TRUE, col = "red")
grid = np.linspace(min(slopes), max(slopes), 101)
lines(grid, dnorm(grid, 140, theory), col="red")

plt.show()
