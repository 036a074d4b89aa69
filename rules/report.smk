rule build_tables:
    input:
        plan.each("answers"),
        plan.each("judgments"),
        plan.each("retrieval", plan.retrievers),
        plan.indexes(),
        plan.forest_reports(),
        [experiment_figures(name) for name in experiments.included],
        [[CorpusFiles(corpus).manifest, CorpusFiles(corpus).questions] for corpus in plan.corpora],
    output:
        csv=[report(TABLES / f"{name}.csv", category="Tables") for name in TABLE_NAMES],
        figures=FIGURES,
        bundle=RUN_BUNDLE,
    priority: Priority.REPORTING
    threads: 1
    resources:
        **demands.corpus(),
    params:
        job=lambda w: arguments(
            settings=settings, roles=list(plan.roles()), experiments=experiments.included, criteria=plan.criteria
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
