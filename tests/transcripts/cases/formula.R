# R's formula language, factor coding and lm()'s other arguments.
#: dot
summary(lm(mpg ~ ., data = mtcars))
#: dot-minus
summary(lm(mpg ~ . - cyl - disp, data = mtcars))
#: dot-squared
summary(lm(Volume ~ .^2, data = trees))
#: dot-logged-response
summary(lm(log(Volume) ~ ., data = trees))
#: dot-plus
summary(lm(Sepal.Length ~ . + Species:Petal.Width, data = iris))
#: dot-times
summary(lm(log(len) ~ supp * ., data = ToothGrowth))
#: cross
summary(lm(y ~ x * a, data = plots))
#: cross-factors
summary(lm(y ~ a * b * g, data = plots))
#: colon-only
summary(lm(log(y) ~ a:b, data = plots))
#: colon-no-intercept
summary(lm(y ~ 0 + a:b, data = plots))
#: slopes-only
summary(lm(y ~ a:x, data = plots))
#: nested
summary(lm(y ~ a/x, data = plots))
#: nested-factors
summary(lm(log(y) ~ a/b - 1, data = plots))
#: in
summary(lm(y ~ a + x %in% a, data = plots))
#: power
summary(lm(y ~ (x + z + a)^2, data = plots))
#: power-minus
summary(lm(y ~ (x + a + b)^3 - x:a:b, data = plots))
#: order
summary(lm(y ~ z:x + a + x + b, data = plots))
#: square
summary(lm(dist ~ speed + I(speed^2), data = cars))
#: square-integers
summary(lm(y ~ k + I(k^2) + I(k^3), data = plots))
#: stars-for-power
summary(lm(dist ~ I(speed**2), data = cars))
#: logs
summary(lm(log(Volume) ~ log(Girth) + log(Height), data = trees))
#: log-bases
summary(lm(log10(y) ~ log2(x) + log(z, 10) + log(w, base = 3) + log1p(k), data = plots))
#: roots
summary(lm(sqrt(dist) ~ sqrt(speed) + exp(-speed/10), data = cars))
#: reciprocal
summary(lm(1/mpg ~ wt + I(1/hp), data = mtcars))
#: response-power
summary(lm((Volume^0.3 - 1)/0.3 ~ Girth, data = trees))
#: response-difference
summary(lm(y - x ~ z, data = plots))
#: trig
summary(lm(y ~ sin(2 * pi * x/12) + cos(2 * pi * x/12), data = plots))
#: centred
summary(lm(mpg ~ I(wt - mean(wt)) + I((hp - median(hp))/sd(hp)), data = mtcars))
#: scale
summary(lm(scale(mpg) ~ 0 + scale(wt) + scale(hp, scale = FALSE), data = mtcars))
#: scale-missing
summary(lm(Temp ~ scale(Ozone), data = airquality))
#: numbers-deparsed
summary(lm(y ~ I(x/1000) + I(z * 1e5) + I(w^-0.5) + I(k/1e-04), data = plots))
#: modulo
summary(lm(y ~ I(k%%2) + I(z%/%10) + abs(x - 5) + round(w, 1) + floor(x), data = plots))
#: hinge
summary(lm(y ~ x + pmax(x - 5, 0) + pmin(z, 50), data = plots))
#: ifelse
summary(lm(y ~ ifelse(x > 5, x - 5, 0) + ifelse(a == "hi", "top", "rest"), data = plots))
#: comparison
summary(lm(y ~ I(x > 5) * z, data = plots))
#: comparison-bare
summary(lm(y ~ (x > 5) + (a == "lo"), data = plots))
#: logic
summary(lm(y ~ I(x > 3 & b == "yes") + I(!wet | k >= 4) + I(g %in% c("north", "south")), data = plots))
#: is-na
summary(lm(Temp ~ is.na(Ozone) + Wind, data = airquality))
#: logical
summary(lm(y ~ wet * x, data = plots))
#: logical-no-intercept
summary(lm(y ~ 0 + wet + a, data = plots))
#: logical-response
summary(lm(wet ~ x, data = plots))
#: factor
summary(lm(mpg ~ factor(cyl) + as.factor(am) * wt, data = mtcars))
#: factor-numeric-order
summary(lm(mpg ~ factor(carb * 5), data = mtcars))
#: factor-decimals
summary(lm(len ~ supp * factor(dose), data = ToothGrowth))
#: factor-levels
summary(lm(y ~ factor(soil, levels = c("sand", "clay", "Loam")), data = plots))
#: factor-labels
summary(lm(mpg ~ factor(am, labels = c("auto", "manual")), data = mtcars))
#: relevel
summary(lm(y ~ relevel(g, ref = "south") + x, data = plots))
#: relevel-positional
summary(lm(Sepal.Width ~ relevel(Species, "virginica"), data = iris))
#: as-numeric
summary(lm(y ~ as.numeric(wet) + as.numeric(o) + as.integer(x), data = plots))
#: interaction
summary(lm(y ~ interaction(a, b), data = plots))
#: cut
summary(lm(y ~ cut(x, c(0, 3, 6, 10)), data = plots))
#: cut-count
summary(lm(y ~ cut(z, 4), data = plots))
#: cut-labels
summary(lm(y ~ cut(x, breaks = c(1, 4, Inf), labels = c("near", "far"), right = FALSE), data = plots))
#: cut-quantiles
summary(lm(y ~ cut(z, quantile(z), include.lowest = TRUE), data = plots))
#: ordered
summary(lm(y ~ o * b, data = plots))
#: ordered-call
summary(lm(mpg ~ ordered(cyl), data = mtcars))
#: text
summary(lm(y ~ soil + x, data = plots))
#: text-case-order
summary(lm(lambda ~ class + C, data = survey))
#: text-accents
summary(lm(lambda ~ town, data = survey))
#: text-wide-characters
summary(lm(lambda ~ city, data = survey))
#: unused-level
summary(lm(lambda ~ arm, data = survey))
#: level-lost-to-subset
summary(lm(Sepal.Length ~ Species, data = iris, subset = Species != "setosa"))
#: empty-cell
summary(lm(body_mass_g ~ species * island, data = penguins))
#: backticks
summary(lm(`body mass` ~ `height (cm)` + log(`2019` + 1), data = survey))
#: backtick-interaction
summary(lm(`body mass` ~ `height (cm)` * arm, data = survey))
#: python-keywords
summary(lm(lambda ~ class + größe + C + T, data = survey))
#: date
summary(lm(lambda ~ day, data = survey))
#: tiny-and-huge
summary(lm(income ~ tiny + I(income > 50000), data = survey))
#: poly
summary(lm(dist ~ poly(speed, 3), data = cars))
#: poly-degree
summary(lm(y ~ poly(x, degree = 2) * b, data = plots))
#: poly-one
summary(lm(dist ~ poly(speed, 1), data = cars))
#: poly-raw
summary(lm(dist ~ poly(speed, 3, raw = TRUE), data = cars))
#: poly-two-variables
summary(lm(Volume ~ poly(Girth, Height, degree = 2), data = trees))
#: poly-subset
summary(lm(dist ~ poly(speed, 2), data = cars, subset = speed > 8))
#: bs
summary(lm(y ~ bs(x, df = 6), data = plots))
#: bs-knots
summary(lm(y ~ bs(x, knots = c(3, 6), degree = 2), data = plots))
#: ns
summary(lm(y ~ ns(x, df = 4) + a, data = plots))
#: ns-knots
summary(lm(Ozone ~ ns(Solar.R, knots = c(100, 200)), data = airquality))
#: cbind-predictor
summary(lm(y ~ cbind(x, z), data = plots))
#: offset
summary(lm(y ~ x + offset(0.2 * z), data = plots))
#: offset-argument
summary(lm(y ~ x, data = plots, offset = z/5))
#: response-on-right
summary(lm(dist ~ dist + speed, data = cars))
#: repeated
summary(lm(y ~ x + x + a:x + x:a, data = plots))
#: intercept-back
summary(lm(y ~ -1 + x + 1, data = plots))
#: intercept-in-brackets
summary(lm(y ~ x + (z - 1), data = plots))
#: subset
summary(lm(mpg ~ wt, data = mtcars, subset = cyl != 8 & hp > 70))
#: subset-range
summary(lm(dist ~ speed, data = cars, subset = 1:30))
#: subset-dropped
summary(lm(dist ~ speed, data = cars, subset = -c(23, 49)))
#: subset-missing
summary(lm(Temp ~ Wind, data = airquality, subset = Ozone > 30))
#: subset-repeats
summary(lm(dist ~ speed, data = cars, subset = c(1:20, 5, 5, 7)))
#: weights-expression
summary(lm(dist ~ speed, data = cars, weights = 1/speed^2))
#: weights-missing
summary(lm(Temp ~ Wind, data = airquality, weights = Ozone))
#: contr-sum
summary(lm(y ~ a * b, data = plots, contrasts = list(a = "contr.sum", b = "contr.sum")))
#: contr-helmert
summary(lm(y ~ g + x, data = plots, contrasts = list(g = "contr.helmert")))
#: contr-sas
summary(lm(y ~ g, data = plots, contrasts = list(g = "contr.SAS")))
#: contr-treatment-ordered
summary(lm(y ~ o, data = plots, contrasts = list(o = "contr.treatment")))
#: contr-poly
summary(lm(y ~ a, data = plots, contrasts = list(a = "contr.poly")))
#: C
summary(lm(y ~ C(g, contr.sum), data = plots))
#: brackets
summary(lm(cars$dist[-1] ~ cars$speed[-1]))
#: columns-by-position
summary(lm(trees[, 3] ~ trees[, "Girth"] + trees[["Height"]]))
#: dollar-factor
summary(lm(iris$Sepal.Length ~ iris$Species + log(iris$Petal.Width)))
#: condition-in-brackets
summary(lm(mpg[am == 1] ~ wt[am == 1], data = mtcars))
#: lagged
summary(lm(tail(weight, -1) ~ head(weight, -1), data = women))
#: outside-constant
degree <- 2
cutoff <- 15
summary(lm(dist ~ poly(speed, degree) + I(speed > cutoff), data = cars))
#: outside-vector
u <- log(cars$speed)
summary(lm(dist ~ u, data = cars))
#: fit-in-formula
fit <- lm(dist ~ speed, data = cars)
summary(lm(abs(resid(fit)) ~ fitted(fit)))
#: fit-in-weights
fit <- lm(dist ~ speed, data = cars)
summary(lm(dist ~ speed, data = cars, weights = 1/fitted(fit)^2))
#: na-exclude
fit <- lm(Ozone ~ Wind, data = airquality, na.action = na.exclude)
fit
head(resid(fit), 11)
head(fitted(fit), 11)
#: model-matrix-fit
head(model.matrix(lm(y ~ x * a, data = plots)))
#: model-matrix-formula
head(model.matrix(~ o + log(x), data = plots))
#: model-frame
head(model.frame(lm(log(y) ~ a + I(x^2), data = plots)))
#: contrast-matrices
contr.treatment(3)
contr.sum(4)
contr.helmert(3)
contrasts(plots$g)
#: factor-column
mtcars$cyl <- factor(mtcars$cyl)
levels(mtcars$cyl)
mtcars$cyl <- relevel(mtcars$cyl, ref = "8")
summary(lm(mpg ~ cyl, data = mtcars))
#: factor-column-labels
mtcars$am <- factor(mtcars$am, levels = c(1, 0), labels = c("manual", "auto"))
lm(mpg ~ am, data = mtcars)
#: two-responses
fit <- lm(cbind(mpg, hp) ~ wt + qsec, data = mtcars)
fit
coef(fit)
summary(fit)
