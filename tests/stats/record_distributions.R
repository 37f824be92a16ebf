# Record R's distribution functions on a grid, for test_distributions.py.
#
#   Rscript tests/stats/record_distributions.R > tests/stats/distributions.jsonl

options(warn = -1)
sets <- function(...) { g <- expand.grid(...); lapply(seq_len(nrow(g)), function(i) as.list(g[i, , drop = FALSE])) }
laws <- list(
  norm = sets(mean = 1, sd = c(-1, 0, 2)),
  t = c(sets(df = c(0, 1, 7.5, Inf)), sets(df = c(5, Inf), ncp = c(-1, 2))),
  f = c(sets(df1 = c(1, 5), df2 = c(10, Inf)), sets(df1 = 3, df2 = c(20, Inf), ncp = c(-1, 4))),
  chisq = c(sets(df = c(-1, 1, 2, 300)), sets(df = 3, ncp = c(-1, 2, 50))),
  unif = sets(min = 0.3, max = c(0, 4)),
  exp = sets(rate = c(-1, 0.01, 2)),
  gamma = c(sets(shape = c(-1, 0.1, 1, 1e5), rate = 2), sets(shape = 3, scale = c(-1, 10))),
  beta = c(sets(shape1 = c(0.5, 1, 300), shape2 = c(1, 5, 2000)), sets(shape1 = -1, shape2 = 1)),
  lnorm = sets(meanlog = 0, sdlog = c(-1, 0, 2)),
  logis = sets(location = 1, scale = c(-1, 2)),
  weibull = sets(shape = c(0, 0.5, 1, 3), scale = 2),
  cauchy = sets(location = 1, scale = c(-1, 2)),
  binom = c(sets(size = c(0, 10, 1e6), prob = c(0, 0.001, 0.4, 1)), sets(size = 5, prob = 2)),
  pois = sets(lambda = c(-1, 0, 1e-5, 3, 1e5)),
  geom = sets(prob = c(0, 1e-6, 0.2, 1)),
  nbinom = c(sets(size = c(0, 0.5, 30), prob = c(0.3, 1)), sets(size = c(2, 1e6, Inf), mu = c(0, 4))),
  hyper = c(sets(m = c(0, 10), n = 7, k = c(0, 5, 9)), sets(m = 4000, n = 6000, k = 3000)),
  tukey = sets(nmeans = c(2, 10), df = c(1, 12, Inf), nranges = c(1, 3)))
x <- c(-Inf, -50, -1, 0, 1e-20, 0.3, 0.999, 1, 2, 7, 40, 1000, 1e5, Inf)
p <- c(-1, 0, 1e-200, 1e-12, 0.01, 0.37, 0.95, 1 - 1e-9, 1)
logs <- c(-Inf, -2000, -50, -1, -1e-12, 0, 1)

record <- function(name, at, given) {
  values <- do.call(name, c(list(at), given))
  text <- function(v) gsub("Inf", "Infinity", sprintf("%.12g", v))
  pairs <- paste0('"', names(given), '":', vapply(given, text, ""), collapse = ",")
  cat(sprintf('["%s",{%s},[%s]]\n', name, pairs, paste(text(values), collapse = ",")))
}
for (law in names(laws)) for (given in laws[[law]]) {
  if (law != "tukey") record(paste0("d", law), x, c(given, log = TRUE))
  for (lower in c(TRUE, FALSE)) {
    record(paste0("p", law), x, c(given, lower.tail = lower, log.p = TRUE))
    record(paste0("q", law), p, c(given, lower.tail = lower))
    record(paste0("q", law), logs, c(given, lower.tail = lower, log.p = TRUE))
  }
}
