"""A short lecture on logistic regression: can a penguin's sex be told from its size?

Each R line stands above its Python. The penguins were measured by Kristen Gorman and the Palmer
Station LTER (CC0).
"""

import matplotlib.pyplot as plt
import numpy as np

import slr
from slr import anova, binomial, coef, confint, data_frame, glm, predict, show, summary

penguins = slr.na_omit(slr.data("penguins"))

# The response is a factor, so its first level, female, is failure.
# fit <- glm(sex ~ body_mass_g, family = binomial, data = penguins); summary(fit)
fit = glm("sex ~ body_mass_g", family=binomial, data=penguins)
show(summary(fit))

# The coefficients are on the scale of the log odds. Each 100 g multiplies the odds by this much.
# exp(100 * coef(fit)["body_mass_g"]); exp(100 * confint(fit, "body_mass_g"))
show(np.exp(100 * coef(fit)[["body_mass_g"]]))
show(np.exp(100 * confint(fit, "body_mass_g")))

# Gentoos are heavier whatever their sex, so the species belongs in the model.
# larger <- update(fit, . ~ . + species); anova(fit, larger, test = "Chisq")
larger = slr.update(fit, ". ~ . + species")
show(anova(fit, larger, test="Chisq"))

# new <- data.frame(body_mass_g = 4500, species = c("Adelie", "Gentoo"))
# predict(larger, new, type = "response")
new = data_frame(body_mass_g=4500, species=["Adelie", "Gentoo"])
show(predict(larger, new, type="response"))

# How often is the likelier sex the right one?
# mean((fitted(larger) > 0.5) == (penguins$sex == "male"))
show(np.mean((slr.fitted(larger) > 0.5) == (penguins["sex"] == "male")))

# R has no one line for the curves and their bands.
slr.plot_fit(larger)
plt.show()
