# The computations of the two lectures that the package starts from.
#: five-points
x <- c(2, 4, 5, 9, 12)
y <- c(3, 2, 4, 6, 5)
fit <- lm(y ~ x)
summary(fit)
#: five-points-fields
x <- c(2, 4, 5, 9, 12)
y <- c(3, 2, 4, 6, 5)
fit <- lm(y ~ x)
names(fit)
fit$coefficients
fit$fitted.values
fit$residuals
names(summary(fit))
summary(fit)$r.squared
summary(fit)$sigma
#: five-points-sums-of-squares
x <- c(2, 4, 5, 9, 12)
y <- c(3, 2, 4, 6, 5)
fit <- lm(y ~ x)
rss <- sum(fit$residuals^2)
ssreg <- sum((fit$fitted.values - mean(y))^2)
rss
ssreg
rss + ssreg
sqrt(rss / (length(x) - 2))
#: penguins-flipper
penguins_clean <- na.omit(penguins)
summary(lm(body_mass_g ~ flipper_length_mm, data = penguins_clean))
#: penguins-missing
summary(lm(body_mass_g ~ flipper_length_mm, data = penguins))
#: penguins-sex
fit <- lm(body_mass_g ~ sex, data = penguins)
summary(fit)
predict(fit, data.frame(sex = c("female", "male")))
#: penguins-correlation
d <- na.omit(penguins)
cor(d$flipper_length_mm, d$body_mass_g) * sd(d$body_mass_g) / sd(d$flipper_length_mm)
