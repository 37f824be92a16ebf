"""slr's spelling of what users of statsmodels and scikit-learn ask a fit for."""

_SPELLINGS = {
    "params coef_": "coef(fit)",
    "intercept_": 'coef(fit)["(Intercept)"]',
    "bse": 'coef(summary(fit))["Std. Error"]',
    "tvalues": "coef(summary(fit)).iloc[:, 2]",
    "pvalues": "coef(summary(fit)).iloc[:, 3]",
    "conf_int": "confint(fit)",
    "cov_params": "vcov(fit)",
    "rsquared score": "summary(fit).r_squared",
    "rsquared_adj": "summary(fit).adj_r_squared",
    "fvalue": 'summary(fit).fstatistic["value"]',
    "f_pvalue": 'glance(fit)["p.value"]',
    "fittedvalues mu": "fitted(fit)",
    "resid_response": 'resid(fit, "response")',
    "resid_pearson": 'resid(fit, "pearson")',
    "resid_deviance": 'resid(fit, "deviance")',
    "nobs": "nobs(fit)",
    "df_model": "fit.rank - 1",
    "llf": "logLik(fit)",
    "aic": "AIC(fit)",
    "bic": "BIC(fit)",
    "ssr deviance": "deviance(fit)",
    "ess centered_tss": "sums_of_squares(fit)",
    "scale mse_resid": "sigma(fit) ** 2",
    "HC0_se HC1_se HC2_se HC3_se get_robustcov_results": 'summary(fit, vcov="HC1")',
    "get_prediction": 'predict(fit, data, interval="confidence")',
    "get_influence": "influence_measures(fit)",
    "outlier_test": "outlierTest(fit)",
    "t_test f_test wald_test": 'linearHypothesis(fit, "x = 0")',
    "compare_f_test compare_lr_test": "anova(smaller, fit)",
    "summary2 tables summary_frame to_frame": "tidy(fit)",
    "as_latex as_html": 'kable(summary(fit), "latex")',
}


def habit_cure(name: str) -> str:
    """A sentence to end a message with; empty if the name is no known habit."""
    found = (own for habits, own in _SPELLINGS.items() if name in habits.split())
    return next((f" In slr, write {own}." for own in found), "")
