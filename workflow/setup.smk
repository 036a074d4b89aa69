# What all rules share. Snakemake imports from an included file's folder, so this finds the library beside it.

import os
import re
import sys
from pathlib import Path

from trailbench.config.loading import read_config
from trailbench.disputes.contents import RUN_BUNDLE
from trailbench.errors import TrailbenchError
from trailbench.layout import (
    ADMITTED,
    CURVES,
    FIGURES,
    HTML_REPORT,
    REPORT,
    TABLES,
    CorpusFiles,
    experiment_figures,
    experiment_report,
)
from trailbench.models.environments import environment_marker
from trailbench.pipeline import cluster, lifecycle, scheduling
from trailbench.pipeline.demands import Demands
from trailbench.pipeline.experiments import Experiments
from trailbench.pipeline.fingerprint import SCRIPTS, fingerprint
from trailbench.pipeline.job import arguments
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.reading_plan import ReadingPlan
from trailbench.pipeline.scheduling import Priority
from trailbench.pipeline.staleness import missing_input_token, retry_if_missing, retry_token
from trailbench.records.tables import EXPERIMENT_TABLES, TABLE_NAMES
from trailbench.systems.kit.registry import system_module

try:
    for file in workflow.configfiles:
        read_config(Path(file))  # Snakemake lets the last of two equal keys win
    plan = Plan.of(config, cluster.join_run() if workflow.remote_exec else {})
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
# On a cluster too, one job at a time calls the endpoints, so that `concurrency` holds and latencies can be compared.
if "endpoint" not in workflow.global_resources:
    workflow.register_resource("endpoint", 1)

if workflow.remote_exec:
    # A job is started with `--cores all`, which may be more than Slurm gave it.
    workflow.register_resource("_cores", int(os.environ.get("SLURM_CPUS_PER_TASK", workflow.cores)))


def on_cluster():
    """A dry run is not told of the executor, so it goes by `--jobs`."""
    return workflow.non_local_exec or workflow.remote_exec or bool(workflow.dryrun and workflow.nodes)


def document_group(wildcards):
    """A job is not told of `--group-components`, and would start one more Snakemake for each of its documents."""
    if workflow.remote_exec:
        workflow.group_settings.group_components = {"documents": sys.maxsize}
    return "documents"


demands = Demands(plan, lambda: workflow.cores, on_cluster)


# On a cluster, the limit of one card is each job's own.
resource_scopes:
    gpu="local",


wildcard_constraints:
    corpus="|".join(map(re.escape, plan.corpora)),
    system="|".join(map(re.escape, plan.systems)),


onstart:
    lifecycle.start(plan, on_cluster())


onsuccess:
    lifecycle.finish(succeeded=True)


onerror:
    lifecycle.finish(succeeded=False)
