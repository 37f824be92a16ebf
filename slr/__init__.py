"""R's lm() for Python: the same formulas and the same output."""

# These two add warning filters when they are first imported, which no later call may do.
import scipy.sparse
import scipy.special  # noqa: F401

from slr.columns.contrast_tables import (
    contr_helmert,
    contr_poly,
    contr_SAS,
    contr_sum,
    contr_treatment,
    contrasts,
)
from slr.datasets.bundled import data
from slr.errors import ExtrapolationWarning, SlrError, SlrWarning
from slr.fits.fit import Fit as Fit
from slr.fits.model import Prediction as Prediction
from slr.inference.autocorrelation import NeweyWest
from slr.inference.coefficient_tests import CoefficientTests as CoefficientTests, coefci, coeftest
from slr.inference.collinearity import AliasResult as AliasResult, alias, vif
from slr.inference.comparisons.cld import LetterDisplay as LetterDisplay, cld
from slr.inference.comparisons.contrast import contrast
from slr.inference.comparisons.emmeans import emmeans, emtrends
from slr.inference.comparisons.glht import (
    Chisqtest,
    Ftest,
    adjusted,
    glht,
    univariate,
    univariate_calpha,
)
from slr.inference.comparisons.glht_results import (
    GeneralHypotheses as GeneralHypotheses,
    GlobalTest as GlobalTest,
    SimultaneousIntervals as SimultaneousIntervals,
    SimultaneousTests as SimultaneousTests,
)
from slr.inference.comparisons.hypotheses import mcp
from slr.inference.comparisons.means import (
    MarginalMeans as MarginalMeans,
    MeansList as MeansList,
    regrid,
    test as test,
)
from slr.inference.criteria import AIC, BIC, LogLikelihood as LogLikelihood, extractAIC, logLik
from slr.inference.hypothesis import linearHypothesis
from slr.inference.influence import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hatvalues,
    rstandard,
    rstudent,
    weighted_residuals,
)
from slr.inference.influence_parts import InfluenceParts as InfluenceParts, influence, lm_influence
from slr.inference.influence_table import InfluenceMeasures as InfluenceMeasures, influence_measures
from slr.inference.levene import LeveneTable as LeveneTable, leveneTest
from slr.inference.marginal_anova import Anova, Manova
from slr.inference.multivariate_tables import (
    ManovaSummary as ManovaSummary,
    ManovaTests as ManovaTests,
)
from slr.inference.nested_tests import lrtest, waldtest
from slr.inference.normality import shapiro_test
from slr.inference.outliers import OutlierTest as OutlierTest, outlierTest
from slr.inference.resampling.bootstrap import Bootstrap as Bootstrap, boot
from slr.inference.resampling.cross_validation import CrossValidation as CrossValidation, cv_glm
from slr.inference.resampling.intervals import BootstrapIntervals as BootstrapIntervals, boot_ci
from slr.inference.robust import hccm, vcovCL, vcovHC
from slr.inference.serial_correlation import SerialCorrelationTest as SerialCorrelationTest
from slr.inference.short_summary import ShortSummary as ShortSummary, sumary
from slr.inference.side_by_side import CoefficientComparison as CoefficientComparison, compareCoefs
from slr.inference.simulation import simulate
from slr.inference.single_terms import add1, drop1
from slr.inference.step import step
from slr.inference.step_aic import stepAIC
from slr.inference.tukey import TukeyHSD, TukeyResult as TukeyResult
from slr.inference.variance import VarianceTest as VarianceTest, ncvTest
from slr.models.glm.families import (
    Family as Family,
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    negative_binomial,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from slr.models.glm.glm import GlmFit as GlmFit, family, glm, glm_control
from slr.models.glm.glm_nb import (
    NegativeBinomialFit as NegativeBinomialFit,
    NegativeBinomialSummary as NegativeBinomialSummary,
    glm_nb,
)
from slr.models.glm.methods import predict_glm, summary_glm
from slr.models.glm.summary import GlmSummary as GlmSummary
from slr.models.gls.fit import GlsFit as GlsFit
from slr.models.gls.gls import gls
from slr.models.gls.intervals import Intervals as Intervals, intervals
from slr.models.gls.structures import (
    Correlation as Correlation,
    corAR1,
    corARMA,
    corCompSymm,
    varFixed,
)
from slr.models.gls.summary import GlsSummary as GlsSummary
from slr.models.linear.aov import (
    AovFit as AovFit,
    AovSeveralFit as AovSeveralFit,
    AovStrataFit as AovStrataFit,
    aov,
)
from slr.models.linear.assumptions import bgtest, boxcox, bptest, dwtest, resettest
from slr.models.linear.lm import LinearFit as LinearFit, lm, summary_lm
from slr.models.linear.manova import ManovaFit as ManovaFit, manova, summary_aov
from slr.models.linear.methods import predict_lm
from slr.models.linear.model_tables import model_tables
from slr.models.linear.overall import sums_of_squares
from slr.models.linear.several_aov import AovTables as AovTables
from slr.models.linear.strata import StrataSummary as StrataSummary
from slr.models.linear.summary import LinearSummary as LinearSummary
from slr.models.linear.term_tables import ModelTables as ModelTables
from slr.models.loess.loess import (
    LoessFit as LoessFit,
    LoessSummary as LoessSummary,
    loess,
    loess_control,
)
from slr.models.ridge import RidgeFit as RidgeFit, lm_ridge, select as select
from slr.models.subsets.regsubsets import LeapsResult as LeapsResult, leaps, regsubsets
from slr.models.subsets.results import SubsetSearch as SubsetSearch, SubsetSummary as SubsetSummary
from slr.plots import bootstrap as _bootstrap  # noqa: F401  (it registers its plot)
from slr.plots.additions import abline, lines, points
from slr.plots.box_cox import Profile as Profile
from slr.plots.car.ellipse import confidenceEllipse
from slr.plots.car.envelope import qqPlot
from slr.plots.car.influence import infIndexPlot, influenceIndexPlot, influencePlot
from slr.plots.car.partial import avPlot, avPlots, crPlot, crPlots
from slr.plots.car.residuals import residualPlot, residualPlots
from slr.plots.fitted_curve import plot_fit
from slr.plots.interaction import interaction_plot
from slr.plots.pairs import pairs
from slr.plots.plot import plot
from slr.plots.quantile_plot import halfnorm, qqline, qqnorm
from slr.plots.smooth import Smooth as Smooth, lowess, panel_smooth
from slr.plots.term_plot import TermTables as TermTables, termplot
from slr.readers.r_files import load, readRDS
from slr.readers.text_files import read_csv, read_csv2, read_delim, read_table
from slr.report.augment import augment
from slr.report.broom import glance, tidy
from slr.report.compare import compare_models
from slr.report.equation import equation
from slr.report.kable import kable
from slr.report.markup import Markup as Markup
from slr.report.show import show
from slr.results.anova_table import AnovaTable as AnovaTable
from slr.results.containers import DataTable as DataTable, Table as Table, Vector as Vector
from slr.results.htest import TestResult as TestResult
from slr.results.records import Fields as Fields
from slr.results.values import Values as Values
from slr.settings import options
from slr.stats.cor_test import cor_test
from slr.stats.describe import Description as Description, FrameDescription as FrameDescription
from slr.stats.distributions import (
    dchisq,
    df as df,
    dnorm,
    dt,
    pchisq,
    pf,
    pnorm,
    pt,
    qchisq,
    qf,
    qnorm,
    qt,
)
from slr.stats.moments import cor, cov, quantile, sd, var
from slr.stats.one_way import bartlett_test, fligner_test, kruskal_test, oneway_test
from slr.stats.pairwise import PairwiseTests as PairwiseTests, p_adjust, pairwise_t_test
from slr.stats.random import rnorm, runif, sample, set_seed
from slr.stats.t_test import t_test
from slr.syntax.formula import Formula as Formula
from slr.verbs.accessors import (
    coef,
    coefficients,
    confint,
    confint_default,
    deviance,
    df_residual,
    fitted,
    fitted_values,
    nobs,
    resid,
    residuals,
    sigma,
    vcov,
)
from slr.verbs.anova import anova
from slr.verbs.factors import as_factor, cut, factor, levels, relevel
from slr.verbs.frames import data_frame, dim, na_exclude, na_fail, na_omit, names
from slr.verbs.parts import formula, model_frame, model_matrix
from slr.verbs.predict import predict
from slr.verbs.summary import summary
from slr.verbs.update import update

__version__ = "0.2.0"

# The classes of results are exported above, but not here, so that `import *` brings only verbs.
# The F density, df, is left out: everyone has a df of their own.
__all__ = [  # noqa: RUF022
    "ExtrapolationWarning", "SlrError", "SlrWarning",
    "options",
    "show",
    "data_frame", "dim", "na_exclude", "na_fail", "na_omit", "names", "as_factor", "cut", "factor",
    "levels", "relevel", "read_csv", "read_csv2", "read_delim", "read_table", "data", "load",
    "readRDS",
    "contr_helmert", "contr_poly", "contr_SAS", "contr_sum", "contr_treatment", "contrasts",
    "lm", "coef", "coefficients", "confint", "deviance", "df_residual", "fitted", "fitted_values",
    "formula", "model_frame", "model_matrix", "nobs", "resid", "residuals", "sigma",
    "sums_of_squares", "vcov", "summary_lm", "predict", "update",
    "glm", "glm_nb", "glm_control", "family", "binomial", "quasibinomial", "poisson",
    "quasipoisson", "gaussian", "Gamma", "inverse_gaussian", "quasi", "negative_binomial",
    "confint_default", "lrtest", "waldtest",
    "cor", "cov", "quantile", "sd", "var", "dchisq", "dnorm", "dt", "pchisq", "pf", "pnorm", "pt",
    "qchisq", "qf", "qnorm", "qt", "rnorm", "runif", "sample", "set_seed", "simulate", "t_test",
    "cor_test",
    "summary", "anova", "AIC", "BIC", "extractAIC", "logLik", "add1", "drop1", "step", "aov",
    "TukeyHSD", "alias", "vif", "coeftest", "vcovCL", "vcovHC", "linearHypothesis", "Anova",
    "cooks_distance", "covratio", "dfbeta", "dfbetas", "dffits", "hatvalues", "rstandard",
    "rstudent", "weighted_residuals", "influence_measures", "bptest", "ncvTest", "outlierTest",
    "shapiro_test", "dwtest",
    "coefci", "hccm", "NeweyWest", "influence", "lm_influence", "predict_lm", "predict_glm",
    "summary_glm",
    "augment", "glance", "tidy", "kable", "compare_models", "equation",
    "plot", "abline", "lines", "pairs", "points", "qqline", "qqnorm", "avPlots", "crPlots",
    "boxcox", "plot_fit",
    "bartlett_test", "fligner_test", "kruskal_test", "oneway_test", "leveneTest", "p_adjust",
    "pairwise_t_test", "interaction_plot",
    "model_tables",
    "boot", "boot_ci", "cv_glm",
    "Manova", "manova", "summary_aov", "sumary", "compareCoefs", "bgtest", "resettest",
    "loess", "loess_control", "lowess", "panel_smooth", "termplot", "halfnorm", "qqPlot",
    "influencePlot", "infIndexPlot", "influenceIndexPlot", "residualPlot", "residualPlots",
    "avPlot", "crPlot", "confidenceEllipse",
    "gls", "corAR1", "corARMA", "corCompSymm", "varFixed", "intervals",
    "stepAIC", "regsubsets", "leaps", "lm_ridge",
    "emmeans", "emtrends", "contrast", "regrid", "glht", "mcp", "adjusted", "univariate", "Ftest",
    "Chisqtest", "univariate_calpha", "cld",
]  # fmt: skip
