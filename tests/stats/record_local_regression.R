# Writes local_regression.jsonl: R's loess() on simulated data. Run from the root of the repository.
# test_local_regression.py generates the same data from the same formulas.
simulate_data <- function(row_count, predictor_count, has_ties) {
  index <- seq_len(row_count)
  x <- sapply(seq_len(predictor_count), function(j) j * sin(index^2 * sqrt(j)))
  if (has_ties) x <- round(8 * x)
  data.frame(x = x, y = sin(2 * x[, 1]) + cos(index^2 * 7)^5)
}
variants <- list(
  list(), list(span = 0.4, cell = 0.1), list(family = "symmetric"), list(statistics = "exact"),
  list(trace_hat = "approximate", span = 0.6), list(surface = "direct"), list(normalize = FALSE)
)
cases <- expand.grid(variant = seq_along(variants), degree = 0:2, predictor_count = 1:4)
records <- sapply(seq_len(nrow(cases)), function(i) {
  case <- list(
    row_count = 90 + i, predictor_count = cases$predictor_count[i], has_ties = i %% 2 == 0,
    has_weights = i %% 3 == 0, options = c(variants[[cases$variant[i]]], degree = cases$degree[i])
  )
  frame <- do.call(simulate_data, case[1:3])
  weights <- 1 + case$has_weights * (seq_len(case$row_count) %% 4)
  r_options <- setNames(case$options, chartr("_", ".", names(case$options)))
  fit <- suppressWarnings(do.call(loess, c(list(y ~ ., frame, weights), r_options)))
  prediction <- predict(fit, 0.61 * frame[1:3, ] + 0.37 * frame[4:6, ], se = TRUE)
  case$expected <- unname(c(
    unlist(fit[c("enp", "s", "one.delta", "two.delta", "trace.hat")]),
    prediction$fit, prediction$se.fit
  ))
  jsonlite::toJSON(case, auto_unbox = TRUE, digits = I(10))
})
writeLines(records, "tests/stats/local_regression.jsonl")
