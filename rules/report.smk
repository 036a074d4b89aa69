COMPARISON = [
    plan.each(CorpusFiles.answers),
    plan.each(CorpusFiles.judgments),
    plan.each(CorpusFiles.scores) if plan.other_scorers else [],
    plan.each(CorpusFiles.retrieval, plan.retrievers),
    plan.each(CorpusFiles.import_notes, settings.own_systems),
    plan.index_reports(),
    [[CorpusFiles(corpus).manifest, CorpusFiles(corpus).questions] for corpus in plan.corpora],
    lambda w: endpoints.for_the_tables(on_cluster()),
]
# Experiments take hours, and only these tables need them. So the others are made first, if there are any experiments.
WAITING_TABLES = ("criteria", "failures", "outages")
FIRST_TABLES = [name for name in TABLE_NAMES if settings.experiments and name not in WAITING_TABLES]
LAST_TABLES = [name for name in TABLE_NAMES if name not in FIRST_TABLES]

staleness.mark_stale_outputs(plan, TABLES / f"{LAST_TABLES[0]}.csv")


if FIRST_TABLES:

    rule build_first_tables:
        input:
            *COMPARISON,
        output:
            [report(TABLES / f"{name}.csv", category="Tables") for name in FIRST_TABLES],
        log:
            LOGS / "build_first_tables.log",
        priority: Priority.REPORTING
        threads: 1
        resources:
            **job_resources.corpus(),
        params:
            job=lambda w: arguments(settings=settings, roles=list(plan.roles()), names=FIRST_TABLES),
            content=REVIEWS,
            code=lambda w: fingerprint("build_tables", *EXPERIMENT_MODULES),
        shell:
            script_command("build_tables")


rule build_tables:
    input:
        *COMPARISON,
        [TABLES / f"{name}.csv" for name in FIRST_TABLES],
        [experiment_figures(experiment.name) for experiment in plan.experiments],
    output:
        csv=[report(TABLES / f"{name}.csv", category="Tables") for name in LAST_TABLES],
        figures=FIGURES,
        bundle=RUN_BUNDLE,
    log:
        LOGS / "build_tables.log",
    priority: Priority.REPORTING
    threads: 1
    resources:
        **job_resources.corpus(),
    params:
        job=lambda w: arguments(
            settings=settings,
            roles=list(plan.roles()),
            names=LAST_TABLES,
            criteria=plan.criteria,
            made_from=staleness.input_digests(plan, reading),
        ),
        content=REVIEWS,
        code=lambda w: fingerprint("build_tables", *EXPERIMENT_MODULES),
    shell:
        RUN


rule write_report:
    input:
        rules.build_tables.output.figures,
    output:
        report(REPORT, category="Report"),
    log:
        LOGS / "write_report.log",
    priority: Priority.REPORTING
    localrule: True
    threads: 1
    resources:
        **job_resources.small(),
    params:
        job=lambda w: arguments(settings=settings),
        code=lambda w: fingerprint("write_report", *EXPERIMENT_MODULES),
    shell:
        RUN


rule write_html:
    input:
        rules.build_tables.input,
        rules.build_tables.output.figures,
    output:
        report(HTML_REPORT, category="Report"),
    log:
        LOGS / "write_html.log",
    priority: Priority.REPORTING
    threads: 1
    resources:
        **job_resources.corpus(),
    params:
        job=lambda w: arguments(settings=settings),
        content=REVIEWS,
        code=lambda w: fingerprint("write_html", *EXPERIMENT_MODULES),
    shell:
        RUN
