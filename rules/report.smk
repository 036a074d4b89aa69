COMPARISON = [
    plan.each("answers"),
    plan.each("judgments"),
    plan.each("retrieval", plan.retrievers),
    plan.each("import_notes", settings.own_systems),
    plan.index_reports(),
    [[CorpusFiles(corpus).manifest, CorpusFiles(corpus).questions] for corpus in plan.corpora],
]
# Experiments take hours, and only the criteria and the failures need them.
FIRST_TABLES = [
    name for name in TABLE_NAMES if settings.experiments and name not in ("criteria", "failures", "outages")
]
LAST_TABLES = [name for name in TABLE_NAMES if name not in FIRST_TABLES]
# Only a run that makes the tables can remove the note of a failed one, even if nothing else is left to do.
if UNFINISHED.exists():
    renew_token(TABLES / f"{LAST_TABLES[0]}.csv")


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
            made_from=last_run.input_digests(plan, reading),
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
