"""Draws the playground: its fits, then its charts, then its cross-validation curve."""

from collections.abc import Generator
from dataclasses import dataclass

from boundarylab.core.steps import as_part, between
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import Rejected
from boundarylab.figure.view import Drawing, View
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import MAX_DRAWN, Data
from boundarylab.playground.data.sources import Source
from boundarylab.playground.fitting import tuning
from boundarylab.playground.fitting.tuning import Trial, Tuning
from boundarylab.playground.settings import Settings
from boundarylab.playground.view import model_scene, reports
from boundarylab.playground.view.model_view import ModelRenderer, ModelView
from boundarylab.playground.view.page import compose
from boundarylab.playground.view.threshold_charts import ThresholdCharts
from boundarylab.plots.box import Box

FITS_SHARE = 0.1  # of the progress, when cross-validation follows them


@dataclass(frozen=True)
class Finished:
    view: View
    model_views: list[ModelView]
    curve: Tuning | str  # or what to say in its place
    settings: dict[str, object]  # that it is of


class Renderer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models = (ModelRenderer(settings, 0), ModelRenderer(settings, 1))
        self._tuning: Memo[Tuning | str] = Memo()
        self._shown_source: Source | None = None
        self.curve: Tuning | str = ""
        self._curve_subject: tuple[object, ...] = ()
        self._finished: Finished | None = None
        self.threshold_charts = ThresholdCharts()
        self.model_views: list[ModelView] = []  # none while their fits are under way

    def finished(self) -> Finished:
        if self._finished is None or self._finished.settings != self._settings.settings():
            raise Rejected("The fit is not finished. Let it end, and try again.")
        return self._finished

    def draw(self, data: Data, plane: Plane, box: Box) -> Drawing:
        settings, self._finished, self.model_views = self._settings, None, []
        specs = settings.specs()
        tuned = tuning.tuned_name(specs[0], settings.tuned)
        # The last curve may stand in until the next is ready, if it is of the same thing.
        subject = (settings.cross_validate, data.source, settings.model, tuned, settings.scoring)
        if subject != self._curve_subject:
            self._curve_subject, self.curve = subject, ""
        if data.source is not self._shown_source:
            self._shown_source = data.source
            if len(data.y) > MAX_DRAWN and not settings.draft:
                yield self._rows_alone(data, plane, box)
        model_views, share = [], FITS_SHARE if settings.cross_validate else 1
        for index, model in enumerate(self._models[: len(specs)]):
            steps = as_part(model.steps(data, plane, box), index, len(specs))
            model_views.append((yield from between(steps, 0, share)))
        self.model_views = model_views
        if settings.cross_validate and not settings.draft:
            yield from self._cross_validate(data, tuned)
        view = self._compose(self.curve)
        self._finished = Finished(view, model_views, self.curve, settings.settings())
        return view

    def _compose(self, curve: Tuning | str) -> View:
        charts = self.threshold_charts.draw(self.model_views) if self._settings.is_deciding else {}
        return compose(self._settings, self.model_views, charts, curve)

    def _cross_validate(self, data: Data, name: str) -> Generator[float | View, None, None]:
        settings = self._settings
        if not name:
            self.curve = "This model has no setting to cross-validate."
            return
        positive = settings.positive if settings.scoring == "roc_auc" else None
        spec = tuning.others(settings.spec(), name)
        trial = Trial(spec, data, name, settings.folds, settings.scoring, positive)
        steps = self._tuning.steps(trial, lambda: tuning.tune(trial))
        try:
            next(steps)
        except StopIteration as remembered:
            self.curve = remembered.value
            return
        yield self._compose(self.curve or "Cross-validating…")
        self.curve = yield from between(steps, FITS_SHARE, 1)

    def _rows_alone(self, data: Data, plane: Plane, box: Box) -> View:
        """What a large table shows while its first fit is under way."""
        layers = model_scene.empty(plane, box)
        model_scene.draw_rows(layers, data, plane, self._settings.selected)
        words = f"Fitting {len(data.train):,} rows…"
        results, notes = reports.data_results(data), reports.notes(data, plane)
        return View([layers.scene], words, results, layers.keys, message=words, details=notes)
