"""Everything that decides a run. The presets are two sets of values for one configuration."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pxgl_core.errors import InputError
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.occurrences import BUDGET
from pxgl_core.patterns.pattern import Pattern, parse_patterns

MOST_PATTERNS = 12  # exact Shapley values visit every subset


class Config(BaseModel):
    """Make one with `configure`, which fills in the preset."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    method: Literal["gnn", "egk"] = Field("gnn", description="A GCN or a kernel per pattern")
    preset: Literal["default", "paper"] = Field("default", description="Where the values began")
    supervised: bool = Field(True, description="Learn the classes, or find clusters")
    patterns: tuple[Pattern, ...] = Field(max_length=MOST_PATTERNS, description="One per weight")
    q: int | None = Field(None, ge=1, description="Distinct subgraphs kept per graph and pattern")
    budget: int | None = Field(BUDGET, ge=16, le=1 << 20, description="Candidates tried per size")
    shapes: bool = Field(True, description="Also count each subgraph without its labels")
    standardise: bool = Field(True, description="Give every pattern the same variance")
    objective: Literal["default", "contrastive", "kl", "uniform"] = Field(
        "default", description="What sets λ: the method's own choice, Eq 4, Eq 5, or nothing"
    )

    encoder: Literal["counting", "plain"] = Field(
        "counting", description="A residual GCN summed by log count, or the paper's mean of GCNs"
    )
    depth: int = Field(2, ge=1, le=12, description="GCN layers")
    width: int = Field(32, ge=2, le=512, description="Dimensions of g and of each z")
    classifier_layers: int = Field(2, ge=1, le=5, description="1 makes the classifier linear")
    epochs: int = Field(150, ge=0, le=100_000, description="The most steps of gradient descent")
    patience: int = Field(20, ge=1, description="Epochs without progress on validation data")
    average: bool = Field(True, description="Keep a mean over good epochs, not the single best")
    learning_rate: float = Field(0.01, gt=0, description="Adam's step size")
    weight_rate: float = Field(10.0, gt=0, description="How many times faster λ learns")
    dropout: float = Field(0.7, ge=0, lt=1, description="Share of subgraphs hidden in a step")
    vocabulary: int = Field(2048, ge=16, description="Most subgraphs learned per pattern")
    device: str = Field("cpu", description="The torch device that trains the GNN")

    kernel: Literal["minmax", "inner"] = Field("minmax", description="How counts are compared")
    mu: float = Field(1.0, gt=0, description="The weight of other classes in Eq 4")

    folds: int = Field(5, ge=2, le=50, description="Cross-validation folds; seeds if unsupervised")
    repeats: int | None = Field(None, ge=1, le=100, description="80/10/10 splits, not folds")
    scaffolds: bool = Field(False, description="Keep molecules with one scaffold together")
    clusters: int | None = Field(None, ge=2, le=100, description="Clusters to look for")
    shuffle_labels: bool = Field(False, description="A control: train on shuffled classes")
    seed: int = Field(0, ge=0, lt=2**31, description="Decides splits, samples and first weights")

    @model_validator(mode="after")
    def _objective_fits(self) -> "Config":
        if self.objective in ("contrastive", "kl") and self.method == "gnn":
            raise ValueError(f"the objective {self.objective} belongs to the method egk")
        if self.objective == "contrastive" and not self.supervised:
            raise ValueError("the contrastive objective needs classes")
        return self


def preset_values(method: str, preset: str, supervised: bool) -> dict[str, Any]:
    """Where a preset departs from the field defaults above."""
    values: dict[str, Any] = {"patterns": (*SEVEN, "subtree")}
    if not supervised:
        # Left to run, Eq 5 gives all weight to one pattern, so λ is moved only part of the way.
        values |= {"epochs": 40, "weight_rate": 3.0} if method == "gnn" else {"epochs": 15}
    if preset != "paper":
        return values
    values |= {"shapes": False, "standardise": False}
    if method == "egk":
        return values | {
            "patterns": (*SEVEN, "subtree", "walk"),
            "kernel": "inner",
            "epochs": 100,
            "objective": "contrastive" if supervised else "kl",
        }
    return values | {
        "patterns": SEVEN,
        "q": 10,
        "encoder": "plain",
        "depth": 5,
        "classifier_layers": 3,
        "epochs": 300 if supervised else 40,
        "patience": 100,
        "weight_rate": 1.0,
        "dropout": 0.0,
        "average": False,
    }


def configure(
    *,
    method: str = "gnn",
    preset: str = "default",
    supervised: bool = True,
    patterns: str | Iterable[str | Pattern] | None = None,
    **options: Any,
) -> Config:
    """A preset with some of its values replaced."""
    kind = {"method": str(method).lower(), "preset": str(preset).lower(), "supervised": supervised}
    try:
        checked = Config.model_validate(kind | {"patterns": ()})
        values = preset_values(checked.method, checked.preset, checked.supervised) | options
        values["patterns"] = parse_patterns(values["patterns"] if patterns is None else patterns)
        return Config.model_validate(values | kind)
    except ValidationError as error:
        faults = (" ".join([*map(str, e["loc"]), "–", e["msg"]]) for e in error.errors())
        raise InputError(f"These settings cannot be used: {'; '.join(faults)}.") from None
