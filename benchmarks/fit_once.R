# One tool on one job: Rscript fit_once.R TOOL FOLDER. Prints its figures as JSON.
source(file.path(dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))), "measure.R"))
tool <- commandArgs(TRUE)[1]
job <- load_job(commandArgs(TRUE)[2])
formula <- as.formula(job$formula)
if (tool == "fixest") {
  library(fixest)
  setFixest_nthreads(parallel::detectCores())
  setFixest_notes(FALSE)
}
fit <- switch(paste(tool, if (nzchar(job$family)) "glm" else job$twist == "weights"),
  "R glm" = function(d) glm(formula, job$family, d),
  "fixest glm" = function(d) feglm(formula, d, job$family, vcov = "iid", ssc = ssc(K.adj = FALSE)),
  # It has no formula interface, so R makes its matrix. Method 2 is its quickest, by Cholesky.
  "fastglm glm" = function(d) fastglm::fastglm(model.matrix(formula, d), d$y, job$family, method = 2),
  "R FALSE" = function(d) lm(formula, d),
  "R TRUE" = function(d) lm(formula, d, weights = w),
  "fixest FALSE" = function(d) feols(formula, d, vcov = "iid"),
  "fixest TRUE" = function(d) feols(formula, d, vcov = "iid", weights = ~w))
whole <- if (job$twist == "coefficients only") function(d) coef(fit(d)) else function(d) print(summary(fit(d)))

sink(nullfile())
invisible(whole(head(job$data, 5000)))
bytes <- peak_bytes(function() whole(job$data))
seconds <- median_seconds(function() whole(job$data))
row <- if (tool == "fixest") coeftable(fit(job$data))["x0", 1:2] else coef(summary(fit(job$data)))["x0", 1:2]
sink()
cat(jsonlite::toJSON(list(seconds = seconds, bytes = bytes, answer = unname(unlist(row))), auto_unbox = TRUE, digits = NA, na = "null"))
