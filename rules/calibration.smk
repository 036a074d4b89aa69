GRADED, GRADED_SOURCE = experiments.graded_corpus()


rule calibrate_rules:
    input:
        RECORD,
    output:
        CorpusFiles(GRADED).calibration("rules"),
    priority: Priority.PREPARING
    localrule: True
    threads: 1
    resources:
        **demands.small(),
    params:
        job=lambda w: arguments(
            corpus=GRADED, settings=GRADED_SOURCE, cache=settings.cache, tolerance=settings.tolerance
        ),
        content=lambda w: experiments.graded_digest(),
        code=fingerprint("calibrate_rules"),
    shell:
        RUN


rule calibrate_judge:
    input:
        rules.calibrate_rules.output,
        backend=scheduling.backend_inputs(settings, "judge"),
    output:
        CorpusFiles(GRADED).calibration("judge"),
    priority: Priority.CALIBRATING
    threads: demands.threads([models.judge])
    resources:
        **demands.corpus([models.judge]),
    params:
        job=lambda w: arguments(
            corpus=GRADED,
            settings=GRADED_SOURCE,
            model=models.judge,
            tolerance=settings.tolerance,
            sample=settings.calibration.sample,
            seed=settings.seed,
            runtime=plan.runtime_for([models.judge]),
        ),
        content=lambda w: experiments.graded_digest(),
        code=fingerprint("calibrate_judge"),
        retry=retry_token(CorpusFiles(GRADED).calibration("judge")),
    shell:
        RUN


rule tabulate_calibration:
    input:
        rules.calibrate_rules.output,
        rules.calibrate_judge.output,
    output:
        [TABLES / f"{name}.csv" for name in EXPERIMENT_TABLES["calibration"]],
        experiment_figures("calibration"),
        experiment_report("calibration"),
    priority: Priority.REPORTING
    localrule: True
    threads: 1
    resources:
        **demands.small(),
    params:
        job=lambda w: arguments(settings=settings, corpus=GRADED),
        code=fingerprint("tabulate_calibration"),
    shell:
        RUN
