#+ leaps
#: subsets-printed
search <- regsubsets(mpg ~ ., data = mtcars, nvmax = 10, nbest = 2)
best <- summary(search)
best$outmat
best$which
best$rsq
best$rss
best$adjr
best$cp
best$bic
coef(search, 5)
coef(search, id = c(1, 3))
vcov(search, 3)
vcov(search, 1:2)
summary(search, all.best = FALSE, matrix.logical = TRUE)$outmat
summary(search, df = 20)$cp
#: subsets-with-factors-and-missing-values
search <- regsubsets(body_mass_g ~ species * sex + island + log(bill_length_mm) + poly(year, 2), penguins, nvmax = 12, subset = bill_depth_mm > 14)
summary(search)$outmat
summary(search)$bic
coef(search, 6)
#: subsets-weighted
search <- regsubsets(mpg ~ wt + hp + qsec + factor(gear), mtcars, weights = mtcars$cyl)
summary(search)$cp
summary(search)$adjr2
coef(search, 3)
vcov(search, 2)
#: subsets-forced
search <- regsubsets(mpg ~ ., mtcars, nvmax = 5, force.in = c(1, 2), nbest = 2)
summary(search)$outmat
summary(search)$cp
search <- regsubsets(mpg ~ ., mtcars, nvmax = 4, force.in = "qsec", force.out = c("wt", "cyl"))
summary(search)$which
summary(search)$bic
coef(search, 2)
#: subsets-without-intercept
search <- regsubsets(mpg ~ wt + hp + factor(cyl), mtcars, intercept = FALSE)
summary(search)$outmat
summary(search)$cp
summary(search)$bic
summary(search)$adjr2
coef(search, 3)
#: subsets-forward-and-backward
summary(regsubsets(mpg ~ ., data = mtcars, method = "forward", nvmax = 10))$outmat
summary(regsubsets(mpg ~ ., data = mtcars, method = "backward", nvmax = 10))$outmat
summary(regsubsets(Employed ~ ., longley, method = "backward"))$cp
summary(regsubsets(mpg ~ ., mtcars, method = "forward", nbest = 3))$outmat
summary(regsubsets(mpg ~ ., mtcars, method = "backward", nbest = 3))$outmat
summary(regsubsets(mpg ~ ., mtcars, method = "backward", force.in = 3))$outmat
#: subsets-of-a-matrix
x <- model.matrix(~ Agriculture + Education + Catholic + Examination - 1, swiss)
summary(regsubsets(x, swiss$Fertility))
coef(regsubsets(x = x, y = swiss$Fertility), 2)
regsubsets(x, swiss$Fertility, intercept = FALSE, nbest = 2)
summary(regsubsets(x, swiss$Fertility, force.in = 1, force.out = 4, nvmax = 3))
leaps(x, swiss$Fertility, nbest = 2)
leaps(x, swiss$Fertility, method = "adjr2", names = c("a", "b", "c", "d"), int = FALSE)
leaps(x, swiss$Fertility, swiss$Education, method = "r2", nbest = 1, strictly.compatible = FALSE)
#: ridge
fit <- lm.ridge(Employed ~ ., longley, lambda = c(0, 0.005, 0.01, 2))
fit
fit$coef
fit$scales
fit$lambda
fit$GCV
fit$xm
fit$ym
fit$kHKB
fit$kLW
lm.ridge(Employed ~ ., longley)
coef(lm.ridge(Employed ~ GNP + Year + Population - 1, longley, lambda = 0.1))
lm.ridge(Employed ~ GNP + Year + offset(Population), longley, lambda = 1:2)
#: ridge-with-factors-and-missing-values
fit <- lm.ridge(body_mass_g ~ species * sex + log(bill_length_mm), penguins, subset = year > 2007, lambda = c(1, 10, 100))
coef(fit)
fit$GCV
fit$kLW
lm.ridge(mpg ~ wt + I(2 * wt) + hp, mtcars, lambda = c(0.5, 3))$GCV
lm.ridge(mpg ~ ., head(mtcars, 8), lambda = c(0.5, 3))
#: step-of-mass
stepAIC(lm(mpg ~ wt + drat, mtcars), ~ . + qsec + factor(cyl), test = "F")$anova
stepAIC(lm(mpg ~ wt + drat, mtcars), ~ . + qsec, scale = 6, test = "Chisq")$anova
stepAIC(lm(mpg ~ ., mtcars, weights = cyl), trace = FALSE, k = 3)$anova
stepAIC(lm(mpg ~ wt + I(2 * wt) + drat, mtcars), direction = "both")$anova
stepAIC(lm(mpg ~ 1, mtcars), list(lower = ~ 1, upper = ~ wt * hp), direction = "forward")
stepAIC(lm(mpg ~ wt, mtcars), trace = 0)$anova
stepAIC(aov(breaks ~ wool * tension, warpbreaks), k = 8)
#: step-of-mass-for-glm
stepAIC(glm(vs ~ wt + drat + hp, binomial, mtcars), test = "Chisq")$anova
stepAIC(glm(mpg ~ wt + drat, Gamma, mtcars), ~ . + qsec, test = "F")$anova
stepAIC(glm(mpg ~ wt + drat, gaussian, mtcars), ~ . + qsec)
stepAIC(glm(breaks ~ wool + tension, poisson, warpbreaks), ~ .^2)
stepAIC(glm.nb(breaks ~ wool + tension, warpbreaks), ~ .^2, k = 4, test = "Chisq")$anova
