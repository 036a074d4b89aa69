# What all rules share. Snakemake imports from an included file's folder, so this finds the library beside it.

import re
import sys

from trailbench.errors import TrailbenchError
from trailbench.layout import (
    ADMITTED,
    CURVES,
    FIGURES,
    REPORT,
    TABLES,
    CorpusFiles,
    experiment_figures,
    experiment_report,
)
from trailbench.models.environments import environment_marker
from trailbench.pipeline import lifecycle, scheduling
from trailbench.pipeline.experiments import Experiments
from trailbench.pipeline.fingerprint import SCRIPTS, fingerprint
from trailbench.pipeline.job import arguments
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.reading_plan import ReadingPlan
from trailbench.pipeline.scheduling import Priority
from trailbench.pipeline.staleness import retry_if_missing, retry_token
from trailbench.records.tables import EXPERIMENT_TABLES, TABLE_NAMES
from trailbench.systems.kit.registry import system_module

try:
    plan = Plan.of(config)
    experiments = Experiments(plan)
except TrailbenchError as error:
    sys.exit(f"trailbench: {error}")

settings = plan.settings
models = settings.models

RECORD = lifecycle.prepare()
CORPUS = CorpusFiles("{corpus}")
PYTHON = sys.executable
RUN = "{PYTHON:q} {SCRIPTS:q}/{rule}.py {params.job:q}"

# Here and not in the profile, which any `--resources` on the command line would replace.
workflow.register_resource("gpu", 1)


wildcard_constraints:
    corpus="|".join(map(re.escape, plan.corpora)),
    system="|".join(map(re.escape, plan.systems)),


onstart:
    lifecycle.start(plan.criteria)


onsuccess:
    lifecycle.finish()


onerror:
    lifecycle.finish()
