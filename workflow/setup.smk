# What all rules share. Snakemake imports from an included file's folder, so this finds the library beside it.

import os
import re
import sys
from functools import cache
from pathlib import Path

from trailbench.analysis.tables import TABLE_NAMES
from trailbench.config.loading import read_config
from trailbench.engine.indexes import INDEX_MODULES, files_of, index_named
from trailbench.errors import TrailbenchError
from trailbench.experiments.experiment import Context
from trailbench.experiments.registry import EXPERIMENT_MODULES, EXPERIMENT_TABLES, EXPERIMENTS
from trailbench.fingerprint import SCRIPTS, fingerprint
from trailbench.judging.reviews import read_reviews
from trailbench.judging.scorer_registry import CORRECTNESS
from trailbench.layout import (
    ENDPOINTS_ASKED,
    FIGURES,
    HTML_REPORT,
    LOGS,
    REPORT,
    RESULTS,
    TABLES,
    CorpusFiles,
    experiment_figures,
    experiment_report,
)
from trailbench.models.environments import REQUIREMENTS, environment_marker
from trailbench.pipeline import cluster, last_run, lifecycle, staleness
from trailbench.pipeline.endpoint_plan import EndpointPlan
from trailbench.pipeline.job import arguments
from trailbench.pipeline.job_resources import JobResources
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.reading_plan import ReadingPlan
from trailbench.pipeline.scheduling import PROBED, Priority, answering_priority, backend_inputs, index_priority
from trailbench.report.bundles.contents import RUN_BUNDLE
from trailbench.storage import digest, file_digest
from trailbench.systems.base.registry import system_module

IS_MAIN_RUN = not (workflow.dryrun or workflow.remote_exec)

try:
    for file in workflow.configfiles:
        read_config(Path(file))  # Snakemake lets the last of two equal keys win
    plan = Plan(config, cluster.join_run() if workflow.remote_exec else {})
    REVIEWS = digest(list(read_reviews(plan.settings.reviews).values()))
    RECORD = lifecycle.prepare(plan)
    if IS_MAIN_RUN:
        last_run.note_config(config, map(Path, workflow.configfiles))
except TrailbenchError as error:
    if IS_MAIN_RUN:
        last_run.note_failure()
    sys.exit(f"trailbench: {error}")

settings = plan.settings
models = settings.models

CORPUS = CorpusFiles("{corpus}")
PYTHON = sys.executable


def script_command(name):
    """Return a command that runs a script and copies its output to the log. `tee -i` outlives Ctrl-C."""
    return "{PYTHON:q} {SCRIPTS:q}/" + name + ".py {params.job:q} {output[0]:q} 2>&1 | tee -i {log:q} >&2"


RUN = script_command("{rule}")


def any_of(names):
    """Return a pattern that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


# Here and not in the profile, which any `--resources` on the command line would replace.
workflow.register_resource("gpu", 1)
# On a cluster too, one job at a time calls the endpoints, so that `concurrency` holds and latencies can be compared.
if "endpoint" not in workflow.global_resources:
    workflow.register_resource("endpoint", 1)

if workflow.remote_exec:
    # A job is started with `--cores all`, which may be more than Slurm gave it.
    workflow.register_resource("_cores", int(os.environ.get("SLURM_CPUS_PER_TASK", workflow.cores)))


def on_cluster():
    """Say whether jobs run on a cluster. A dry run is not told of the executor, so it goes by `--jobs`."""
    return workflow.non_local_exec or workflow.remote_exec or bool(workflow.dryrun and workflow.nodes)


def document_group(wildcards):
    """Name the group of the jobs that read files. Without this limit, a job would start a Snakemake for each."""
    if workflow.remote_exec:
        workflow.group_settings.group_components = {"documents": sys.maxsize}
    return "documents"


def forced_answers():
    """Yield the corpus and system of each job that writes answers and that the user has forced to rerun."""
    for job in workflow.dag.needrun_jobs():
        if job.rule.name.startswith(("answer_questions", "import_answers")) and workflow.dag.reason(job).forced:
            yield job.wildcards.corpus, job.wildcards.system


def rerun_parameter(declared):
    """Return the function that gives the `rerun` parameter of a rule's jobs."""

    def token(wildcards):
        outputs = declared.expand_output(wildcards)[0]
        inputs = declared.expand_input(wildcards)[0]
        return staleness.rerun_token(outputs, inputs)

    return token


job_resources = JobResources(plan, lambda: workflow.cores, on_cluster)


# On a cluster, the limit of one card is each job's own.
resource_scopes:
    gpu="local",


wildcard_constraints:
    corpus=any_of(plan.corpora),
    system=any_of(plan.systems),


onstart:
    lifecycle.start(plan, on_cluster(), forced_answers())


onsuccess:
    lifecycle.finish(settings, succeeded=True, outputs=(path for job in workflow.dag.jobs for path in job.output))


onerror:
    lifecycle.finish(settings, succeeded=False)
