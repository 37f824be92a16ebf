# The numbers that R gives for each kind of model and verb, for tests/test_contract.py.

suppressMessages(library(nlme))
kinds <- list(
  lm = lm(carb ~ wt + factor(cyl), mtcars),
  aov = aov(carb ~ wt + factor(cyl), mtcars),
  several = lm(cbind(carb, mpg) ~ wt + factor(cyl), mtcars),
  poisson = glm(carb ~ wt + factor(cyl), poisson, mtcars),
  Gamma = glm(carb ~ wt + factor(cyl), Gamma("log"), mtcars),
  `negative binomial` = glm.nb(hp ~ wt + factor(cyl), mtcars),
  gls = gls(carb ~ wt + factor(cyl), mtcars, corAR1(0.3, fixed = TRUE), method = "ML"),
  loess = loess(carb ~ wt + qsec, mtcars),
  strata = aov(carb ~ wt + Error(factor(cyl)), mtcars),
  manova = manova(cbind(carb, mpg) ~ wt + factor(cyl), mtcars))

plain <- strsplit(paste(
  "coef coefficients confint confint.default deviance df.residual fitted fitted.values nobs resid",
  "residuals sigma vcov predict model.matrix anova AIC BIC extractAIC logLik drop1 vif coeftest",
  "vcovCL vcovHC Anova cooks.distance covratio dfbeta dfbetas dffits hatvalues rstandard rstudent",
  "weighted.residuals bptest dwtest glance tidy lrtest waldtest summary summary.lm",
  "coefci hccm NeweyWest influence lm.influence predict.lm predict.glm summary.glm bgtest resettest"), " ")[[1]]
verbs <- c(sapply(plain, get), list(
  add1 = function(fit) add1(fit, ~ . + qsec), step = function(fit) step(fit, trace = 0),
  stepAIC = function(fit) stepAIC(fit, trace = 0),
  linearHypothesis = function(fit) linearHypothesis(fit, "wt = 1"),
  summary.lm = function(fit) if (!inherits(fit, "mlm")) summary.lm(fit),
  update = function(fit) update(fit, . ~ . - wt),
  dwtest = function(fit) dwtest(fit, iterations = 500)))
verbs <- verbs[!duplicated(names(verbs), fromLast = TRUE)]

numbers_in <- function(result) {
  if (inherits(result, c("lm", "summary.lm", "summary.glm"))) result <- coef(result)
  if (inherits(result, "htest")) result <- result$p.value
  if (inherits(result, "summary.aov")) result <- result[[1]]
  if (is.list(result) && "hat" %in% names(result)) result <- unlist(result)
  if (is.data.frame(result)) result <- unlist(Filter(is.numeric, result))
  if (is.numeric(result)) I(as.vector(result))
}

answers <- lapply(kinds, function(fit) {
  found <- lapply(verbs, function(verb) tryCatch(numbers_in(suppressMessages(verb(fit))), error = function(e) NULL))
  found <- Filter(length, found)
  setNames(found, chartr(".", "_", names(found)))
})
answers$manova$vcov <- NULL  # R's mixes the responses up
jsonlite::write_json(answers, file.path(here, "recorded", "contract.json"), digits = I(10), na = "null")
