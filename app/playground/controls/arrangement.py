"""Which controls are in sight, and which are in each group."""

from collections.abc import Sequence

from boundarylab.figure.controls import Button, Control, Group, Note, Row, Select, Toggle
from boundarylab.playground.controls import of_data, of_file, of_model, of_results
from boundarylab.playground.data.own_file import OwnFile
from boundarylab.playground.data.state import DataState
from boundarylab.playground.exports import sharing
from boundarylab.playground.settings import Settings


def controls(
    owner: Settings,
    state: DataState,
    file: OwnFile,
    span: tuple[float, float],
    caveats: Sequence[str],
) -> list[Control]:
    """`span` is that of the scores, and `caveats` are why a script's numbers may differ."""
    data = state.data()
    # A group with a new title starts afresh, so the columns of a new file come into sight.
    is_own = owner.dataset == "file"
    results = [*of_results.decision(owner, data, span), *of_results.cross_validation(owner)]
    return [
        *of_data.choice(owner),
        *of_file.panel(owner, file, data.source.table),
        Select("model"),
        *of_model.in_sight(owner, data),
        *of_data.tools(owner, data, can_place=state.layout().can_place),
        *of_results.picture(owner, state),
        Group(
            "Your columns and test rows" if is_own else "Data: inputs and test rows",
            of_data.rows(owner, data),
            open=is_own,
        ),
        Group("Model settings", of_model.folded(owner, data), open=owner.second_model != "none"),
        Group("Results and decisions", results, open=owner.cross_validate or owner.is_deciding),
        Group("Share and export", _exports(sharing.in_words(owner, data), caveats), open=False),
    ]


def _exports(carried: str, caveats: Sequence[str]) -> list[Control]:
    of_a_file = [Note(f"A link {carried} A project holds the whole table."), Toggle("all_columns")]
    return [
        Row(Button("copy_link", "Copy link"), Button("save_project", "Save project")),
        *(of_a_file if carried else []),
        Row(Button("save_png", "PNG"), Button("save_svg", "SVG"), Button("save_csv", "CSV")),
        Button("open_in_cell", "Open in a cell"),
        Button("save_script", "scikit-learn script"),
        *([Note(" ".join(["The script's numbers may differ.", *caveats]))] if caveats else []),
    ]
