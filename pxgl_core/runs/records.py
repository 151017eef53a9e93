"""What a run says about itself, readable without its arrays."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

from pxgl_core.models.config import Config
from pxgl_core.runs.claims import JobStatus

FORMAT = 1


class Record(BaseModel):
    """`run.json`: fixed when the run is made, but for its name."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    name: str
    created: datetime
    config: Config
    dataset: str
    fingerprint: str
    graphs: int
    folds: int
    source: str = ""  # the DATA argument and its options, for the command that repeats the run
    splits_file: str = ""
    versions: dict[str, str]


class Summary(BaseModel):
    metrics: dict[str, dict[str, float]]
    weights: dict[str, float]
    finding: list[str]


class Status(JobStatus):
    """`status.json`: rewritten by whoever trains the run."""

    seconds: float = 0.0
    seconds_left: float | None = None
    folds_done: int = 0  # the folds from 0 up to this one can be opened
    live_fold: int = 0
    history: list[list[float | None]] = Field(default=[])  # loss, validation score, then λ
    summary: Summary | None = None
