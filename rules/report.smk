COMPARISON = [
    plan.each("answers"),
    plan.each("judgments"),
    plan.each("retrieval", plan.retrievers),
    plan.indexes(),
    plan.forest_reports(),
    [[CorpusFiles(corpus).manifest, CorpusFiles(corpus).questions] for corpus in plan.corpora],
]
# Experiments take hours, and only the criteria and the failures need them.
FIRST_TABLES = [name for name in TABLE_NAMES if settings.experiments and name not in ("criteria", "failures")]
LAST_TABLES = [name for name in TABLE_NAMES if name not in FIRST_TABLES]


if FIRST_TABLES:

    rule build_first_tables:
        input:
            *COMPARISON,
        output:
            [report(TABLES / f"{name}.csv", category="Tables") for name in FIRST_TABLES],
        priority: Priority.REPORTING
        threads: 1
        resources:
            **demands.corpus(),
        params:
            job=lambda w: arguments(settings=settings, roles=list(plan.roles()), names=FIRST_TABLES),
            content=experiments.reviews_digest,
            code=fingerprint("build_first_tables"),
        shell:
            RUN


rule build_tables:
    input:
        *COMPARISON,
        [TABLES / f"{name}.csv" for name in FIRST_TABLES],
        [experiment_figures(name) for name in experiments.included],
    output:
        csv=[report(TABLES / f"{name}.csv", category="Tables") for name in LAST_TABLES],
        figures=FIGURES,
        bundle=RUN_BUNDLE,
    priority: Priority.REPORTING
    threads: 1
    resources:
        **demands.corpus(),
    params:
        job=lambda w: arguments(
            settings=settings,
            roles=list(plan.roles()),
            experiments=experiments.included,
            criteria=plan.criteria,
            names=LAST_TABLES,
        ),
        content=experiments.reviews_digest,
        code=fingerprint("build_tables"),
    shell:
        RUN


rule write_report:
    input:
        rules.build_tables.output.figures,
    output:
        report(REPORT, category="Report"),
    priority: Priority.REPORTING
    localrule: True
    threads: 1
    resources:
        **demands.small(),
    params:
        job=lambda w: arguments(settings=settings),
        code=fingerprint("write_report"),
    shell:
        RUN


rule write_html:
    input:
        rules.build_tables.input,
        rules.build_tables.output.figures,
    output:
        report(HTML_REPORT, category="Report"),
    priority: Priority.REPORTING
    threads: 1
    resources:
        **demands.corpus(),
    params:
        job=lambda w: arguments(settings=settings),
        content=experiments.reviews_digest,
        code=fingerprint("write_html"),
    shell:
        RUN
