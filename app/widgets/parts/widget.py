"""The base of every widget."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from panel.viewable import Viewer

from boundarylab.widgets.parts.controls import Control
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.settings import Rejected, checked
from boundarylab.widgets.parts.view import Drawing, View

if TYPE_CHECKING:
    from boundarylab.widgets.parts.frame import Frame

Method = TypeVar("Method", bound=Callable[..., object])
SECTIONS = ("controls", "legend", "readouts", "formula", "message", "details")


def action(method: Method) -> Method:
    """Let a button call this method. It may return an `Effect`, and may raise `Rejected`."""
    method.is_action = True  # type: ignore[attr-defined]
    return method


class Widget(Viewer):
    """A figure whose Parameters are its whole state, and which draws itself from them.

    A subclass declares its settings as Parameters that hold plain JSON, each with a label and a
    doc, and gives `controls` and `draw`. It changes its own settings through `set`.
    """

    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for the teachers' page
    plot_count: ClassVar[int] = 1  # the most plots that a view has
    hovers: ClassVar[bool] = False

    def __init__(self, *, hide: str | Sequence[str] = (), **settings: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.draft = False  # true during a drag, when a coarse picture will do
        self.hidden = self.checked_hide(hide)
        self._frame: Frame | None = None
        self._setting = False
        self.prepare()
        self.set(**settings)
        self._starting_settings = self.settings()
        self.param.watch(self._follow_assignment, self.setting_names())

    def prepare(self) -> None:
        """Make whatever is kept between redraws, such as memos."""

    def controls(self) -> Sequence[Control]:
        """The controls for the present settings. They may be asked for before `draw` ends."""
        raise NotImplementedError

    def draw(self) -> View | Drawing:
        """The view of the present settings, which it must not change."""
        raise NotImplementedError

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        """Check the settings that just changed, and bring those that were not `given` into line.

        To refuse, raise `Rejected`: every setting then goes back to what it was.
        """

    def pointer(self, event: Pointer) -> None:
        """Respond to a drag or a tap on a plot."""

    def hover(self, plot: int, x: float, y: float) -> str:
        """What to say beside a mouse at this place, if `hovers`. Nothing is redrawn."""
        return ""

    def tick(self) -> None:
        """Advance by a frame, while the view is `playing`."""

    @action
    def reset(self) -> None:
        """Go back to the settings that the figure opened with."""
        self.set(**self._starting_settings)

    def set(self, /, **settings: Any) -> None:
        """Change all of these settings, or raise `Rejected` and change none."""
        values = {name: checked(self.parameter(name), value) for name, value in settings.items()}
        if self._setting:
            self.param.update(**values)
            return
        before = self.settings()
        self._setting = True
        try:
            self.param.update(**values)
            if names := frozenset(name for name in values if values[name] != before[name]):
                self.changed(names, frozenset(values))
        except BaseException:
            self.param.update(**before)
            raise
        finally:
            self._setting = False
        if self._frame:
            self._frame.refresh()

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.setting_names()}

    @classmethod
    def setting_names(cls) -> list[str]:
        return [name for name in cls.param if name != "name"]

    @classmethod
    def action_names(cls) -> list[str]:
        return _action_names(cls)

    @classmethod
    def parameter(cls, name: str) -> Any:
        if name not in cls.setting_names():
            valid = ", ".join(cls.setting_names())
            raise Rejected(f"There is no setting called {name!r}. The settings are: {valid}.")
        return cls.param[name]

    @classmethod
    def checked_hide(cls, hide: str | Sequence[str]) -> list[str]:
        names = hide.replace(",", " ").split() if isinstance(hide, str) else list(hide)
        valid = [*cls.setting_names(), *cls.action_names(), *SECTIONS]
        for name in names:
            if name not in valid:
                raise Rejected(f"There is no {name!r} to hide. Choose from: {', '.join(valid)}.")
        return names

    def __panel__(self) -> "Frame":
        from boundarylab.widgets.parts.frame import Frame  # it draws widgets, so it imports us

        if self._frame is None:
            self._frame = Frame(self)
            self._frame.refresh()
        return self._frame

    def _follow_assignment(self, *events: Any) -> None:
        """Treat `widget.C = 10`, in a notebook, as `widget.set(C=10)`."""
        if self._setting:
            return
        self._setting = True
        self.param.update(**{event.name: event.old for event in events})
        self._setting = False
        self.set(**{event.name: event.new for event in events})


@cache
def _action_names(kind: type) -> list[str]:
    members: list[Mapping[str, object]] = [vars(base) for base in reversed(kind.__mro__)]
    marked = (name for own in members for name in own if hasattr(own[name], "is_action"))
    return list(dict.fromkeys(marked))
