"""A figure as plain Python: its settings, and the methods that each figure fills in."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import param

from boundarylab.figure.controls import Control
from boundarylab.figure.events import Pointer, Shared
from boundarylab.figure.history import History
from boundarylab.figure.settings import VERSION, Rejected, checked, name_of
from boundarylab.figure.view import Drawing, View

if TYPE_CHECKING:
    from boundarylab.figure.sample import OwnTable

Method = TypeVar("Method", bound=Callable[..., object])
Item = TypeVar("Item")
Owner = TypeVar("Owner", bound="Figure")
SECTIONS = ("controls", "legend", "readouts", "formula", "message", "details", "present")
NEVER_UNDONE = ("tool", "new_class", "playing")  # what the reader is about to do


def action(method: Method) -> Method:
    """Let a button call this method. It may return an `Effect`, and may raise `Rejected`."""
    method.is_action = True  # type: ignore[attr-defined]
    return method


def derived(method: Callable[[Owner], Item]) -> Callable[[Owner], Item]:
    """Keep this method's answer until a setting changes. Param is slow to read, for a drag."""

    @wraps(method)
    def kept(figure: Owner) -> Any:
        if method not in figure._derived:
            figure._derived[method] = method(figure)
        return figure._derived[method]

    return kept


class Part:
    """Behaviour that figures share, such as editing points. A figure makes it in `prepare`."""

    def __init__(self, figure: "Figure") -> None:
        figure.parts.append(self)

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        """As `Figure.changed`."""

    def pointer(self, event: Pointer) -> None:
        """As `Figure.pointer`. Every part hears every event, and ignores others' handles."""


class Figure(param.Parameterized):
    """Its Parameters, the settings, are its whole state: equal settings draw an equal view.

    A subclass declares them as plain JSON, each with a label and a doc, and gives `controls` and
    `draw`. It changes its own settings through `set`.
    """

    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for the teachers' page
    plot_count = 1  # the most plots that a view has
    hovers: ClassVar[bool] = False
    controls_follow_drags: ClassVar[bool] = True  # if not, they catch up when the pointer rests
    undoable: ClassVar[tuple[str, ...] | None] = None  # what Undo restores, if not all settings
    offers_redo: ClassVar[bool] = False  # and Undo, even while its plots cannot be edited
    # A setting, then those whose change puts it back to its default, unless it is given too.
    reset_by: ClassVar[tuple[tuple[str, ...], ...]] = ()

    _parameters: ClassVar[dict[str, Any]]

    results = param.Dict({}, doc="The numbers of the view on show. It is no setting.")

    def __init__(self, *, hide: str | Sequence[str] = (), **settings: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.draft = False  # true during a drag, when a coarse picture will do
        self.notice = ""  # what the reader should hear of the last change; the page says it once
        self.hidden = self.checked_hide(hide)
        self.parts: list[Part] = []
        self.on_set: Callable[[], object] = lambda: None  # how its page hears of a change
        self._in_set = False
        self._derived: dict[object, object] = {}
        # A copy, since Param is slow to read and a drag asks for them all several times.
        self._values = {name: getattr(self, own.name) for name, own in self.parameters().items()}
        self.prepare()
        self.start(**settings)
        self.param.watch(self._follow_assignment, [own.name for own in self.parameters().values()])

    def prepare(self) -> None:
        """Make the parts, and whatever saves work between redraws, such as memos."""

    def controls(self) -> Sequence[Control]:
        """The controls for the present settings. They may be asked for before `draw` ends."""
        raise NotImplementedError

    def draw(self) -> View | Drawing:
        """The view of the present settings, which it must not change."""
        raise NotImplementedError

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        """Check the settings that just changed, and `set` those that must follow and were not
        `given`. To refuse, raise `Rejected`: every setting then goes back to what it was."""
        for name, *causes in self.reset_by:
            if names.intersection(causes):
                self.clear(name, unless=given)
        for part in self.parts:
            part.changed(names, given)

    def pointer(self, event: Pointer) -> None:
        """Respond to a drag or a tap on a plot."""
        for part in self.parts:
            part.pointer(event)

    def hover(self, plot: int, x: float, y: float) -> str:
        """What to say beside a mouse at this place, if `hovers`. Nothing is redrawn."""
        return ""

    def tick(self) -> None:
        """Advance by one step of an animation, while the view is `playing`."""

    def shared(self) -> Shared:
        """The settings, less whatever is private to this reader."""
        return Shared(self.settings())

    @classmethod
    def settings_for(cls, table: "OwnTable") -> dict[str, Any]:
        """The settings that show a teacher's table. They hold no more of it than is in use."""
        raise Rejected(f"The figure “{cls.title}” cannot take data from a file.")

    @action
    def reset(self) -> None:
        """Go back to the settings that the figure opened with."""
        self.set(**self._starting_settings)

    @action
    def undo(self) -> None:
        """Take back the last change."""
        self.set(**self.history.undo())

    @action
    def redo(self) -> None:
        """Make again the change that was last undone."""
        self.set(**self.history.redo())

    def set(self, /, **settings: Any) -> None:
        """Change all of these settings, or raise `Rejected` and change none."""
        settings = self.up_to_date(settings)
        values = {name: checked(self.parameter(name), value) for name, value in settings.items()}
        if self._in_set:  # `changed` is making others follow
            self._assign(values)
            return
        before = self.settings()
        self._in_set = True
        try:
            self._assign(values)
            if names := frozenset(name for name in values if values[name] != before[name]):
                self.changed(names, frozenset(values))
        except BaseException:
            self._assign(before)
            raise
        finally:
            self._in_set = False
        self.on_set()

    def start(self, /, **settings: Any) -> None:
        """As `set`, and `reset` and `undo` then go back no further."""
        self.restore(**settings)
        self._starting_settings, self.notice = self.settings(), ""

    def restore(self, /, **settings: Any) -> None:
        """As `set`, for earlier work. To bring that back is no change that `undo` can take back."""
        self.set(**settings)
        self.history = History(self._undoable_settings)

    def clear(self, *names: str, unless: frozenset[str]) -> None:
        """Put these settings back to their defaults, except those in `unless`."""
        self.set(**{name: self.parameter(name).default for name in names if name not in unless})

    def draws(self, layer: str) -> bool:
        """For a figure with the setting `omit`: whether this layer is in its view."""
        if layer not in self.layer_names():
            raise LookupError(f"{type(self).__name__} declares no layer called {layer!r}.")
        return layer not in self.omit  # type: ignore[attr-defined]

    def drawn(self, **by_layer: Sequence[Item]) -> list[Item]:
        """The items, such as readouts, of those layers that the view has."""
        return [item for layer, items in by_layer.items() if self.draws(layer) for item in items]

    def settings(self) -> dict[str, Any]:
        return self._values.copy()

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        """By their settings' names. A cache elsewhere would keep each run of a cell's figure."""
        if "_parameters" not in vars(cls):
            names = [name for name in cls.param if name not in ("name", "results")]
            cls._parameters = {name_of(cls.param[name]): cls.param[name] for name in names}
        return cls._parameters

    @classmethod
    def setting_names(cls) -> list[str]:
        return list(cls.parameters())

    @classmethod
    def layer_names(cls) -> list[str]:
        omit = cls.parameters().get("omit")
        return list(omit.objects) if isinstance(omit, param.ListSelector) else []

    @classmethod
    def action_names(cls) -> list[str]:
        members = (member for base in reversed(cls.__mro__) for member in vars(base).items())
        return list(dict.fromkeys(name for name, own in members if hasattr(own, "is_action")))

    @classmethod
    def up_to_date(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Stored settings may name their `version`. Any others are of today's."""
        version = settings.get("version", VERSION)
        if type(version) is not int or not 1 <= version <= VERSION:
            raise Rejected(f"These settings are of version {version}, which this site cannot read.")
        own = {name: value for name, value in settings.items() if name != "version"}
        return cls.migrated(own, version) if version < VERSION else own

    @classmethod
    def migrated(cls, settings: dict[str, Any], version: int) -> dict[str, Any]:
        """Settings that mean today what these meant in an earlier version."""
        return settings

    @classmethod
    def parameter(cls, name: str) -> Any:
        if name not in cls.parameters():
            valid = ", ".join(cls.setting_names())
            raise Rejected(f"There is no setting called {name!r}. The settings are: {valid}.")
        return cls.parameters()[name]

    @classmethod
    def checked_hide(cls, hide: str | Sequence[str]) -> list[str]:
        names = hide.replace(",", " ").split() if isinstance(hide, str) else list(hide)
        valid = [*cls.setting_names(), *cls.action_names(), *SECTIONS]
        for name in names:
            if name not in valid:
                raise Rejected(f"There is no {name!r} to hide. Choose from: {', '.join(valid)}.")
        return names

    def _assign(self, values: dict[str, Any]) -> None:
        if new := {name: v for name, v in values.items() if v is not self._values[name]}:
            self._values |= new
            self._derived.clear()
            self.param.update(**{self.parameter(name).name: value for name, value in new.items()})

    def _undoable_settings(self) -> dict[str, Any]:
        settings = self.settings()
        names = settings.keys() - NEVER_UNDONE if self.undoable is None else self.undoable
        return {name: value for name, value in settings.items() if name in names}

    def _follow_assignment(self, *events: Any) -> None:
        """Treat `figure.C = 10`, from a notebook or a Panel widget, as `figure.set(C=10)`."""
        if not self._in_set:
            with param.discard_events(self):
                self.param.update(**{event.name: event.old for event in events})
            self.set(**{name_of(self.param[event.name]): event.new for event in events})
