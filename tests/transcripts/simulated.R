# Two simulated frames with what R's own sets lack: awkward names, text, dates and missing values.

simulated <- local({
  set.seed(306)
  n <- 150
  pick <- function(levels) factor(sample(levels, n, TRUE), levels)
  plots <- data.frame(
    x = round(runif(n, 1, 9), 2), z = round(rnorm(n, 50, 8), 1), w = round(rexp(n) + 0.2, 3),
    k = sample(1:4, n, TRUE), a = pick(c("lo", "mid", "hi")), b = pick(c("no", "yes")),
    g = pick(c("north", "east", "south", "west")), o = ordered(pick(c("S", "M", "L"))),
    wet = runif(n) > 0.4, soil = sample(c("clay", "Loam", "sand"), n, TRUE))
  plots$y <- round(with(plots, 20 + 1.5 * x + 0.2 * z + 3 * (a == "hi") + x * (b == "yes") + rnorm(n, 0, 3)), 2)
  n <- 40
  survey <- data.frame(check.names = FALSE,
    `body mass` = round(rnorm(n, 70, 9), 1), `height (cm)` = round(rnorm(n, 170, 8)), `2019` = round(runif(n), 3),
    class = sample(c("b", "A", "a", "B"), n, TRUE), lambda = round(rnorm(n), 2), `größe` = round(rnorm(n), 2),
    town = sample(c("Évry", "zug", "Arles", "_other", "10th", "9th", "Essen"), n, TRUE),
    arm = factor(sample(c("control", "Treatment"), n, TRUE), c("unused", "control", "Treatment")),
    city = sample(c("東京", "大阪", "Bern"), n, TRUE), day = as.Date("2020-01-01") + sample(400, n),
    income = round(rlnorm(n, 11, 1)), tiny = signif(rnorm(n) * 1e-7, 4), C = round(runif(n), 2), T = round(runif(n), 2))
  survey$`body mass`[c(3, 17)] <- NA
  survey$class[5] <- NA
  list(plots = plots, survey = survey)
})
