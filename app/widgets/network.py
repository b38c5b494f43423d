"""A network in training, seen from its inputs and from its last hidden layer."""

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.network.layers import Layers
from boundarylab.core.models.network.training import Training
from boundarylab.core.numerics.grid import grid_points
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps, as_part
from boundarylab.drawing import regions
from boundarylab.figure.controls import Button, Control, Row, Select, Slider
from boundarylab.figure.editor import POINT
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import remembered
from boundarylab.figure.new_point import NEW_KEY, NewPoint, mark_new_point, new_point_settings
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import fixed, linear, maths, number
from boundarylab.figure.view import Drawing, Readout, View
from boundarylab.figure.widget import action
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Axis, Scene, joined, point_size
from boundarylab.widgets import mistakes

LAST_EPOCH, EPOCHS_PER_TICK = 400, 2
RESTARTING = ("points", "units", "learning_rate", "weights_seed")
HIDDEN_BOX = Box.centred(2.2, aspect=1)  # tanh keeps each unit between −1 and 1
GRID = legend.Key("grid, before and after", "line", look.MUTED)
_ROWS = grid_points(np.linspace(0, 1, 41), np.linspace(0, 1, 9)).reshape(9, 41, 2)
UNIT_GRID = np.concatenate([_ROWS, _ROWS[..., ::-1]])


class TrainingRun:
    """One course of training. It keeps every epoch's weights, so going back costs nothing."""

    def __init__(self, X: Floats, y: Indices, units: int, learning_rate: float, seed: int) -> None:
        layers, stream = Layers((2, units, units, 2, 1), "tanh"), RandomStream(seed)
        self.training = Training(layers, layers.random_parameters(stream), X, y, stream)
        self.learning_rate, self.weights = learning_rate, [self.training.adam.parameters]

    def reach(self, epoch: int) -> Steps[int]:
        """Train as far as this epoch, or until training diverges. Returns the epoch reached."""
        training = self.training
        if not training.losses:
            yield from as_part(training.begin(alpha=0), 0, epoch + 1)
        while len(self.weights) <= epoch and not training.diverged:
            steps = training.epoch(self.learning_rate, alpha=0)
            yield from as_part(steps, len(self.weights), epoch + 1)
            if len(training.losses) > len(self.weights):  # an epoch that blows up is undone
                self.weights.append(training.adam.parameters)
        return min(epoch, len(self.weights) - 1)

    def forward(self, epoch: int, X: Floats) -> tuple[Floats, Floats]:
        """The last hidden layer (rows, 2), and the score (rows,)."""
        *_, hidden, logits = self.training.layers.forward(self.weights[epoch], X)
        return hidden, logits[:, 1]

    def has_failed_by(self, epoch: int) -> bool:
        return self.training.diverged and epoch >= len(self.weights) - 1


class Network(EditablePoints):
    title = "A network learns its features"
    summary = "Train a network step by step, and watch it move the points until a line parts them."
    plot_count = 3
    reset_by = (("epoch", *RESTARTING, *EditablePoints.data_settings), ("playing", "epoch"))
    aspect = 1
    max_points = 200  # one batch, so that an epoch is one step

    dataset = dataset_choice("ring", "moons", "xor", "spirals")
    n = param.Integer(100, bounds=(12, max_points), label="Points", doc="How many points to make.")
    epoch = param.Integer(
        0,
        bounds=(0, LAST_EPOCH),
        label="Epoch",
        doc="How many passes over the points to train for.",
    )
    playing = param.Boolean(False, doc="Whether training is running.")
    units = param.Integer(
        8, bounds=(1, 32), softbounds=(1, 12), label="Units in a layer",
        doc="The size of each of the first two hidden layers. The last has two units.",
    )  # fmt: skip
    learning_rate = param.Number(
        0.01, bounds=(1e-6, 1000), softbounds=(0.001, 10), label="Learning rate",
        doc="The size of a step.",
    )  # fmt: skip
    weights_seed = param.Integer(2, bounds=(0, 10**9), doc="Which random weights to start from.")
    new_x, new_y = new_point_settings()
    omit = omissions("grid", "new")

    def prepare(self) -> None:
        super().prepare()
        self.new_point = NewPoint(self, spot=(0.87, 0.87))
        self._run_of = remembered(TrainingRun)

    def controls(self) -> list[Control]:
        return [
            Row(
                Button(self.play, "Pause" if self.playing else "Play", primary=True),
                Button(self.step, "Step", enabled=self.epoch < LAST_EPOCH, repeats=True),
            ),
            Slider("epoch"),
            Slider("units"),
            Slider("learning_rate", log=True),
            Select("dataset"),
            *self.point_controls(),
            Button(self.restart, "New random weights"),
        ]

    @action
    def play(self) -> None:
        """Start or pause training. Training that has ended starts over."""
        over = not self.playing and self._has_ended()
        self.set(playing=not self.playing, epoch=0 if over else self.epoch)

    @action
    def step(self) -> None:
        """Train for one epoch."""
        self.set(playing=False, epoch=self.epoch + (not self._has_ended()))

    @action
    def restart(self) -> None:
        """Start again from other random weights."""
        self.set(weights_seed=(self.weights_seed + 1) % 10**9)

    def tick(self) -> None:
        if self._has_ended():
            self.set(playing=False)
        elif self.playing:
            self.set(epoch=min(LAST_EPOCH, self.epoch + EPOCHS_PER_TICK), playing=True)

    def pointer(self, event: Pointer) -> None:
        if event.plot == 0:
            super().pointer(event)
        elif event.plot == 2 and event.phase in ("drag", "drop", "tap"):
            self.set(epoch=min(LAST_EPOCH, max(0, round(event.x))), playing=False)

    def draw(self) -> Drawing:
        sample = self.sample()
        inputs = sample.scene(self.box(), "Inputs")
        hidden = Scene(HIDDEN_BOX, Axis("h₁"), Axis("h₂"), "Last hidden layer")
        marks = self.drawn(grid=[GRID], new=[NEW_KEY])
        keys = [*sample.keys(), legend.BOUNDARY, *marks, legend.PROBABILITY]
        size = 0.8 * point_size(len(sample.y))
        inputs.points(sample.X, sample.y, size=size)
        inputs.handle(POINT, sample.X, "Point")
        if advice := sample.advice():
            results = {"n": len(sample.y)}
            return View(
                [inputs, hidden], advice, results, keys, message=advice, playing=self.playing
            )

        run = self._run()
        epoch = yield from run.reach(self.epoch)
        features, scores = run.forward(epoch, sample.X)
        weights, biases = run.training.layers.unpack(run.weights[epoch])[-1]
        w, b, wrong = weights[:, 0], float(biases[0]), (scores > 0) != sample.y
        new_features, new_score = run.forward(epoch, self.new_point.place[None])
        p, loss = float(sigmoid(new_score[0])), run.training.losses[epoch]
        self._draw_spaces(inputs, hidden, run, epoch)
        regions.shade_linear(hidden, w, b, draft=True)
        hidden.points(features, sample.y, size=size)
        if self.draws("new"):
            self.new_point.draw(inputs, int(p > 0.5))
            mark_new_point(hidden, new_features, int(p > 0.5))

        diverged = run.has_failed_by(epoch)
        message = _message(epoch, int(wrong.sum()), diverged)
        return View(
            [inputs, hidden, _loss_curve(run.training.losses[: epoch + 1])],
            f"Epoch {epoch}: the loss is {number(loss)}. {mistakes.sentence(wrong)}",
            results=mistakes.results(wrong)
            | {"epoch": epoch, "loss": loss, "diverged": diverged, "hidden": features}
            | {"w": w, "b": b, "probability": p},
            legend=keys,
            readouts=[
                Readout("Loss", number(loss), "loss"),
                mistakes.readout(wrong),
                *self.drawn(new=[Readout(f"New point: p({sample.class_names[1]})", fixed(p))]),
            ],
            formulas=[
                maths(
                    "*p*({}) = *σ*({})",
                    sample.class_names[1],
                    linear(w, [maths("*h*₁"), maths("*h*₂")], b, decimals=2),
                )
            ],
            message=message,
            playing=self.playing,
        )

    def _run(self) -> TrainingRun:
        sample = self.sample()
        return self._run_of(sample.X, sample.y, self.units, self.learning_rate, self.weights_seed)

    def _has_ended(self) -> bool:
        stuck = bool(self.sample().advice()) or self._run().has_failed_by(self.epoch)
        return stuck or self.epoch == LAST_EPOCH

    def _draw_spaces(self, inputs: Scene, hidden: Scene, run: TrainingRun, epoch: int) -> None:
        """The same grid in both plots, and the regions as the inputs see them."""
        grid = inputs.box.from_unit(UNIT_GRID)
        if self.draws("grid"):
            for scene, places in ((inputs, grid), (hidden, run.forward(epoch, grid)[0])):
                scene.line(joined(places.reshape(UNIT_GRID.shape)), look.MUTED, width=1, alpha=0.25)
        xs, ys = inputs.box.grid(regions.columns(self.draft or self.playing, small=True))
        scores = run.forward(epoch, grid_points(xs, ys))[1]
        regions.shade_logits(inputs, scores.reshape(len(ys), len(xs)))


def _loss_curve(losses: list[float]) -> Scene:
    top = float(np.ceil(max(losses)))
    box = Box(-0.025 * LAST_EPOCH, 1.025 * LAST_EPOCH, -0.2 * top, 1.1 * top, aspect=6)
    scene = Scene(box, Axis("epoch"), Axis("loss", {0: "0", top: f"{top:g}"}))
    curve = np.column_stack([np.arange(len(losses)), losses])
    scene.line(curve, look.ACCENT)
    scene.knobs("epoch", curve[-1], "Epoch", look.ACCENT)
    return scene


def _message(epoch: int, errors: int, diverged: bool) -> str:
    if diverged:
        return f"Training diverged at epoch {epoch}: its steps overshot. Lower the learning rate."
    if epoch == 0:
        return "The weights are random, so the two hidden features are of no use yet. Press Play."
    if not errors:
        return (
            "In the hidden layer, a straight line parts the classes. Among the inputs, it curves."
        )
    if epoch == LAST_EPOCH:
        return "Training ended with mistakes. Try more units, another rate or new random weights."
    return "Each epoch moves the points in the hidden layer, and the line that is to part them."
