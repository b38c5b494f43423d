"""Where the parts of a released lesson are today. Links and saved work follow their anchors."""

# By the lesson that they were in, and then the one that they are in.
_ANCHORS = {
    "boundaries": {
        "bending": """bending-the-boundary lifting exercise-invent-a-feature own-feature
            other-models-other-shapes four-models a-network-learns-its-features network
            question-circle question-no-mistakes""",
        "softmax": """from-scores-to-probabilities softmax only-the-gaps-matter overflow
            exercise-a-softmax-that-survives-1000 stable-softmax learning-from-a-mistake gradient
            exercise-check-that-the-gradient-is-p--y measured-slope boundaries-among-many-classes
            many-classes question-logit-gap""",
        "glossary": "glossary",
    },
    "margins": {
        "tuning": """bias-and-variance samples choosing-c folds choose-c-by-cross-validation
            choose-c question-bias-and-variance question-cross-validation question-sealed""",
        "kernels": """kernels three-kernels which-classifier quiz question-kernel
            question-gamma-and-degree question-when-a-kernel""",
        "solver": "how-the-solver-finds-it solver",
        "glossary": "glossary",
    },
    "decisions": {"glossary": "glossary"},
}
MOVED = {
    old: {anchor: new for new, anchors in homes.items() for anchor in anchors.split()}
    for old, homes in _ANCHORS.items()
}
