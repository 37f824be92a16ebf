"""The bootstrap of any statistic, with the draws and the printout of R's boot package."""

import functools
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from slr.arguments import OwnMethods, r_arguments
from slr.arrays import Array, quietly
from slr.columns.coercion import as_factor
from slr.columns.convert import ColumnLike, to_value
from slr.errors import ExtrapolationWarning, SlrError, choose, listing, muted, refuse_given, warn
from slr.fits.request import CallText
from slr.inference.resampling.copies import copier
from slr.inference.resampling.plan import Plan
from slr.inference.resampling.quantiles import order_statistics
from slr.inference.resampling.repeating import call_text, with_progress
from slr.printing.layout import matrix_lines
from slr.printing.numbers import format_numbers
from slr.results.containers import DataTable, Table, Vector, make_result_table
from slr.results.forms import TidyOptions
from slr.results.pairing import get_row_labels, locate_rows
from slr.results.records import Fields, Record
from slr.results.values import Values, unnamed
from slr.stats import stream

type Statistic = Callable[..., object]
type _Result = tuple[Array, list[object] | None]  # the numbers, and any names

_TITLES = {
    "ordinary": ("ORDINARY NONPARAMETRIC BOOTSTRAP", "STRATIFIED BOOTSTRAP"),
    "balanced": ("BALANCED BOOTSTRAP", "STRATIFIED BALANCED BOOTSTRAP"),
    "permutation": ("DATA PERMUTATION", "STRATIFIED DATA PERMUTATION"),
    "parametric": ("PARAMETRIC BOOTSTRAP",),
}
_NOT_OFFERED = ("L", "m", "weights", "parallel", "ncpus", "cl")


class Bootstrap(Fields[object], OwnMethods):
    """`t0` is the statistic of the data, and `t` has a row for each resample."""

    t0: Vector | Values
    t: Values
    R: int
    data: object
    statistic: Statistic
    sim: str
    call: CallText
    _title: str
    _plan: Plan
    _start: stream.Place  # from which the resamples can be drawn again
    _more: Mapping[str, object]

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        """The statistic goes by value, so that a lambda survives."""
        import cloudpickle

        return _restored, (cloudpickle.dumps(vars(self)),)

    @quietly
    def table(self) -> pd.DataFrame:
        """For each statistic that has any replicates: its value, bias and standard error."""
        t0, t = np.asarray(self.t0), np.asarray(self.t)
        counts = (~np.isnan(t)).sum(axis=0)
        means = np.nansum(t, axis=0) / counts
        variances = np.nansum(np.square(t - means), axis=0) / (counts - 1)
        errors = np.where(counts > 1, np.sqrt(variances), np.nan)
        columns = {"original": t0, "bias": means - t0, "std. error": errors}
        return Table(columns, [f"t{j + 1}*" for j in range(len(t0))])[counts > 0]

    def tidy(self, options: TidyOptions) -> DataTable:
        known = np.flatnonzero(~np.isnan(self.t).all(axis=0))
        columns = dict(zip(["statistic", "bias", "std.error"], self.table().to_numpy().T))
        if options.conf_int:
            level = 0.95 if options.conf_level is None else options.conf_level
            tails = (1 + np.array([-level, level])) / 2
            ends = [order_statistics(np.asarray(self.t)[:, j], tails)[1] for j in known]
            columns["conf.low"], columns["conf.high"] = np.transpose(ends)
        else:
            refuse_given("it goes with conf_int=True", conf_level=options.conf_level)
        if options.exponentiate:
            for name in columns.keys() - {"bias", "std.error"}:
                columns[name] = np.exp(columns[name])
        terms = {"term": list(self.t0.index[known])} if isinstance(self.t0, Vector) else {}
        return make_result_table({**terms, **columns}, len(known))

    def lines(self, digits: int | None = None) -> list[str]:
        table = self.table()
        cells = [format_numbers(column, digits) for column in table.to_numpy().T]
        headings = ["original", " bias  ", " std. error"]
        empty = np.flatnonzero(np.isnan(self.t).all(axis=0))
        return [
            *("", self._title, "", "", "Call:", *self.call.lines(), "", ""),
            "Bootstrap Statistics :",
            *(matrix_lines(list(table.index), headings, cells) if len(table) else []),
            *(f"WARNING: All values of t{j + 1}* are NA" for j in empty),
        ]


def _restored(state: bytes) -> Bootstrap:
    import cloudpickle

    result = Bootstrap({})
    vars(result).update(cloudpickle.loads(state))
    return result


@r_arguments
def boot(
    data: object,
    statistic: Statistic,
    R: int,
    sim: str | None = None,
    stype: str | None = None,
    strata: ColumnLike | None = None,
    *,
    ran_gen: Callable[..., object] | None = None,
    mle: object = None,
    simple: bool | None = None,
    **more: object,
) -> Bootstrap:
    """Work out `statistic(data, i, **more)` for `R` resamples, whose rows `i` count from 1.

    `sim` is "ordinary", "balanced" or "permutation", each within any `strata`; or "parametric",
    for `statistic(ran_gen(data, mle))`. With `stype` "f" or "w", `i` is frequencies or weights.
    `simple=True` draws one resample at a time, which saves memory and gives other draws.

    >>> set_seed(1)
    >>> draws = boot(data("cars"), lambda d, i: coef(lm("dist ~ speed", d, subset=i)), R=200)
    >>> draws.t.std(axis=0, ddof=1)
    [1] 5.2064773 0.3654739
    """
    call = call_text(boot, locals())
    if refused := [name for name in _NOT_OFFERED if name in more]:
        raise SlrError(
            f"boot() does not offer R's {listing(refused)}. Leave it out or, if it is meant for the"
            " statistic, give it another name."
        )
    if not callable(statistic):
        raise SlrError("statistic must be a function, such as lambda x, i: np.mean(x[i]).")
    if not (1 <= R <= 10**8 and int(R) == R):
        raise SlrError(f"R must be a number of resamples, from 1 to 100,000,000, not {R!r}.")
    sim, R = choose("sim", sim or "ordinary", list(_TITLES)), int(R)
    fresh, apply = copier(data), functools.partial(statistic, **more)
    codes = _strata_codes(strata, data, len(fresh()))
    plan = Plan(sim, choose("stype", stype or "i", ["i", "f", "w"]), R, codes, bool(simple))
    start, own = stream.place(), dict[str, object]()
    if sim != "ordinary":
        refuse_given('it goes with sim="ordinary"', simple=simple or None)
    with muted(ExtrapolationWarning):
        if sim == "parametric":
            refuse_given("ran_gen makes the new data", strata=strata, stype=stype)
            first = numbers_in(apply(fresh()))
            make = ran_gen or (lambda same, _: same)
            t = _replicates(first, (apply(make(fresh(), mle)) for _ in range(R)), R)
            own = {"ran.gen": ran_gen, "mle": mle}
        else:
            refuse_given('it goes with sim="parametric"', ran_gen=ran_gen, mle=mle)
            with stream.get_generator().lock:  # so that replaying from start gives these resamples
                start, resamples = stream.place(), plan.resamples()
            first = _on_all_rows(apply, fresh(), plan)
            t = _replicates(first, (apply(fresh(), plan.argument(rows)) for rows in resamples), R)
            own = {"stype": plan.stype, "strata": unnamed(codes + 1) if strata is None else strata}
            own |= {} if sim == "permutation" else {"weights": unnamed(1 / plan.sizes)}
    if R > 1 and np.allclose(t, first[0], rtol=1e-14, atol=0):
        warn(
            "The statistic is the same for every resample. Check that it uses the rows drawn, and"
            " that pairing by label does not put them back in order: .to_numpy() prevents that."
        )
    t0 = unnamed(first[0]) if first[1] is None else Vector(first[0], first[1])
    shared = {"t0": t0, "t": unnamed(t), "R": R, "data": data, "statistic": statistic}
    result = Bootstrap({**shared, "sim": sim, "call": call, **own})
    result._title, result._plan = _TITLES[sim][strata is not None], plan
    result._start, result._more = start, more
    return result


def _strata_codes(strata: ColumnLike | None, data: object, count: int) -> Array:
    if not count:
        raise SlrError("data has no rows.")
    if strata is None:
        return np.zeros(count, dtype=np.intp)
    codes = as_factor(to_value(strata)).without_unused_levels().codes.astype(np.intp)
    places = locate_rows(get_row_labels(data), get_row_labels(strata), "strata")
    codes = codes if places is None else codes[places]
    if len(codes) != count or codes.min() < 0:
        raise SlrError(f'strata needs a value for each of the {count} rows, as d["group"] has.')
    return np.unique(codes, return_inverse=True)[1]


def _on_all_rows(apply: Statistic, data: object, plan: Plan) -> _Result:
    """These rows include the last, so a subscript that counts from 0 fails here."""
    count = len(plan.strata)
    try:
        return numbers_in(apply(data, plan.argument(np.arange(count))))
    except Exception as error:  # each library of frames has its own kind
        is_lookup = isinstance(error, LookupError) and str(count) in str(error)
        if plan.stype != "i" or not (is_lookup or "out of bounds" in str(error).replace("-", " ")):
            raise
        raise SlrError(
            f"The statistic failed with {error!r}. Its row numbers count from 1, so write"
            " x.iloc[i - 1] for a pandas object and x[i - 1] for any other."
        ) from error


def numbers_in(result: object) -> _Result:
    """What a statistic returned, joined as R's c() would join it."""
    if isinstance(result, float):
        return np.array([result]), None
    if isinstance(result, Mapping):
        values = numbers_in(list(result.values()))[0]
        return values, list(result) if len(result) == len(values) else None
    if isinstance(result, list | tuple) and result:
        parts = [numbers_in(part) for part in result]
        names = [name for values, own in parts for name in own or [""] * len(values)]
        return np.concatenate([values for values, _ in parts]), names if any(names) else None
    refusal = "statistic must return numbers, not a {}."
    if result is None or isinstance(result, Record):
        raise SlrError(refusal.format(type(result).__name__))
    labels = None
    if isinstance(result, pd.Series):
        labels = result.index.tolist()
        result = result.to_numpy()
    try:
        return np.array(result, dtype=float).ravel("F"), labels
    except TypeError, ValueError:
        raise SlrError(refusal.format(type(result).__name__)) from None


def _replicates(first: _Result, results: Iterable[object], count: int) -> Array:
    t0, names = first
    if np.isnan(t0).all():
        warn("The statistic has no value for the data itself. Check for missing values.")
    t = np.empty((count, len(t0)))
    for r, result in enumerate(with_progress(results, count, "boot")):
        values, own = numbers_in(result)
        if len(values) != len(t0) or (names and own and own != names):
            found, wanted = (
                listing(labels) if labels else f"{len(numbers)} number(s)"
                for numbers, labels in ((values, own), first)
            )
            raise SlrError(
                f"The statistic gave {found} for resample {r + 1}, but {wanted} for the data. If a"
                " level was not drawn, pass its factor as strata=. If the names do not matter,"
                " return .to_numpy()."
            )
        t[r] = values
    return t


def column_of(index: object, count: int) -> int:
    if not (pd.api.types.is_number(index) and index in range(1, count + 1)):
        raise SlrError(f"index counts the statistics from 1 to {count}, so it cannot be {index!r}.")
    return int(index) - 1  # type: ignore[call-overload, no-any-return]
