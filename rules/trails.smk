rule walk_trails:
    input:
        lambda w: plan.search_inputs(w.corpus, w.system),
        lambda w: [
            path for role in experiments.trail_roles(w.system) for path in scheduling.backend_inputs(settings, role)
        ],
        questions=rules.prepare_questions.output.questions,
    output:
        CORPUS.trails("{system}"),
    priority: Priority.EXPERIMENTING
    threads: demands.threads(lambda w: experiments.trail_models(w.system))
    resources:
        **demands.corpus(lambda w: experiments.trail_models(w.system)),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            settings=plan.search_settings(w.system),
            trails=settings.trails,
            models=experiments.trail_roles(w.system),
            tolerance=settings.tolerance,
            sample=(settings.trails.sample or settings.sample) if experiments.trail_roles(w.system) else None,
            seed=settings.seed,
            runtime=plan.runtime_for(experiments.trail_models(w.system)),
        ),
        code=fingerprint("walk_trails"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).trails(w.system)),
    shell:
        RUN


rule tabulate_trails:
    input:
        lambda w: experiments.trails(),
        [CorpusFiles(corpus).questions for corpus in plan.corpora],
    output:
        [TABLES / f"{name}.csv" for name in EXPERIMENT_TABLES["trails"]],
        experiment_figures("trails"),
        experiment_report("trails"),
        CURVES,
    priority: Priority.REPORTING
    localrule: True
    threads: 1
    resources:
        **demands.small(),
    params:
        job=lambda w: arguments(settings=settings, criteria=plan.criteria),
        code=fingerprint("tabulate_trails"),
    shell:
        RUN
