"""A whole study in this process: each rule's script in turn, with no Snakemake and no thought of what is current.

It takes a tenth of the time. Tests of what reruns, of signals and of the rules themselves need `Project.run`.
"""

import runpy
import shutil
from functools import cache

import msgspec

from trailbench.analysis.tables import TABLE_NAMES
from trailbench.engine.indexes import index_named
from trailbench.fingerprint import SCRIPTS
from trailbench.layout import FAILED_ANSWERS
from trailbench.pipeline.batches import in_batches
from trailbench.pipeline.endpoint_plan import EndpointPlan
from trailbench.pipeline.job import arguments, call
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.reading_plan import ReadingPlan


@cache
def _main(script):
    return runpy.run_path(str(SCRIPTS / f"{script}.py"))["main"]


class InProcessRun:
    def __init__(self, config):
        self.plan = Plan(config)
        self.statuses = []
        shutil.rmtree(FAILED_ANSWERS, ignore_errors=True)

    def script(self, script, **values):
        """The arguments go through JSON, as a rule's do."""
        self.statuses += call(_main(script), msgspec.json.decode(arguments(**values))) or []

    def pages(self):
        plan = self.plan
        for corpus, settings in plan.corpora.items():
            plan.store(corpus).save()
            if corpus in plan.builtin:
                self.script("generate_corpus", corpus=corpus, sizes=settings.sizes)
            self._each_batch(corpus, "pages", "extract_pages")
            self.script("list_documents", **plan.listing_arguments(corpus))
            self.script("prepare_questions", corpus=corpus, settings=settings, cache=plan.settings.cache)

    def indexes(self):
        plan = self.plan
        for corpus in plan.corpora:
            built = set()
            for needs in plan.needs.values():
                indexes = needs.indexes(plan.has_tables(corpus))
                if "forest" in needs.names:
                    indexes.append(index_named("passports"))
                for index in indexes:
                    if (key := (index.name, needs.variant_folders.get(index.name))) not in built:
                        built.add(key)
                        self._build(corpus, index, needs)
            if ("forest", None) in built:
                self.script(
                    "compare_locators", corpus=corpus, model=plan.settings.models.embedding, runtime=plan.runtime
                )

    def retrieval(self):
        for corpus in self.plan.corpora:
            for system in self.plan.retrievers:
                settings = self.plan.needs[system].settings
                self.script(
                    "retrieve_passages", corpus=corpus, system=system, settings=settings, runtime=self.plan.runtime
                )

    def answers(self):
        plan = self.plan
        endpoints = EndpointPlan(plan)
        self._answer([system for system in plan.systems if system not in endpoints.systems])
        if endpoints.for_the_tables(on_cluster=False):
            self.script("ask_endpoints", **endpoints.arguments())
        self._answer(endpoints.systems)

    def scores(self):
        plan = self.plan
        for corpus in plan.corpora:
            for system in plan.systems:
                self.script("judge_answers", **plan.scoring_arguments(corpus, system, ["correctness"]))
                if plan.other_scorers:
                    self.script("score_answers", **plan.scoring_arguments(corpus, system, plan.other_scorers))

    def report(self):
        plan = self.plan
        self.script(
            "build_tables", settings=plan.settings, roles=list(plan.roles()), names=TABLE_NAMES, criteria=plan.criteria
        )
        self.script("write_report", settings=plan.settings)

    def html(self):
        self.script("write_html", settings=self.plan.settings)

    def until(self, last):
        stages = ["pages", "indexes", "retrieval", "answers", "scores", "report", "html"]
        for stage in stages[: stages.index(last) + 1]:
            getattr(self, stage)()
        return set(self.statuses) - {"ok"}

    def _each_batch(self, corpus, stage, script):
        reading = ReadingPlan(self.plan)
        for batch in in_batches(self.plan.contents[corpus].sources):
            self.script(script, **reading.job(corpus, stage, batch), code="")

    def _build(self, corpus, index, needs):
        if index.per_file:
            self._each_batch(corpus, "outline", "outline_document")
        self.script(
            "build_index",
            corpus=corpus,
            name=index.name,
            settings=index.settings(needs.config),
            variant_folders=needs.variant_folders,
            runtime=self.plan.runtime,
        )

    def _answer(self, systems):
        plan = self.plan
        for corpus in plan.corpora:
            for system in systems:
                if system in plan.asked:
                    self.script("answer_questions", corpus=corpus, job=plan.answer_job(system), runtime=plan.runtime)
                else:
                    self.script("import_answers", corpus=corpus, job=plan.own_job(system))
