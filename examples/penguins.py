"""A first lecture on regression, with the Palmer penguins. Each R line stands above its Python.

The data were collected by Kristen Gorman and the Palmer Station LTER (licence: CC0).
"""

import matplotlib.pyplot as plt

from slr import (
    abline,
    confint,
    cor,
    data,
    data_frame,
    lm,
    na_omit,
    plot,
    plot_fit,
    predict,
    sd,
    show,
    summary,
    t_test,
)

# penguins_clean <- na.omit(palmerpenguins::penguins)
penguins_clean = na_omit(data("penguins"))

# fit <- lm(body_mass_g ~ flipper_length_mm, data = penguins_clean)
fit = lm("body_mass_g ~ flipper_length_mm", data=penguins_clean)
# summary(fit)
print(summary(fit))
# confint(fit)
print(confint(fit))

# The slope is the correlation, in the units of the data.
# x <- penguins_clean$flipper_length_mm; y <- penguins_clean$body_mass_g
x, y = penguins_clean["flipper_length_mm"], penguins_clean["body_mass_g"]
# cor(x, y) * sd(y) / sd(x)
show(cor(x, y) * sd(y) / sd(x))

# ggplot(penguins_clean, aes(flipper_length_mm, body_mass_g)) + geom_point() +
#   geom_smooth(method = "lm")
plot_fit(fit, interval="confidence")
# plot(fit)
plot(fit)

# A regression on a factor of two levels compares two means.
# by_sex <- lm(body_mass_g ~ sex, data = penguins_clean)
by_sex = lm("body_mass_g ~ sex", data=penguins_clean)
# summary(by_sex)
print(summary(by_sex))
# predict(by_sex, data.frame(sex = c("female", "male")))
print(predict(by_sex, data_frame(sex=["female", "male"])))
# t.test(body_mass_g ~ sex, data = penguins_clean, var.equal = TRUE)
print(t_test("body_mass_g ~ sex", data=penguins_clean, var_equal=True))

# plot(body_mass_g ~ sex, data = penguins_clean)
plot("body_mass_g ~ sex", data=penguins_clean)
# abline(h = mean(y), lty = 2)
abline(h=y.mean(), lty=2)

plt.show()
