rule synthesize_questions:
    input:
        lambda w: experiments.synthesis_inputs(w.corpus),
        backend=[scheduling.backend_inputs(settings, role) for role in ("answer", "judge")],
    output:
        CORPUS.candidates,
    priority: Priority.SYNTHESISING
    threads: demands.threads(lambda w: experiments.synthesis_models())
    resources:
        **demands.corpus(lambda w: experiments.synthesis_models()),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            scope=plan.corpora[w.corpus].scope,
            language=plan.corpora[w.corpus].language,
            settings=settings.synthesis,
            systems={system: plan.search_settings(system) for system in settings.synthesis.systems},
            writer=models.answer,
            answer=models.answer,
            judge=models.judge,
            tolerance=settings.tolerance,
            seed=settings.seed,
            runtime=plan.runtime_for(experiments.synthesis_models()),
        ),
        code=lambda w: fingerprint("synthesize_questions", *map(system_module, settings.synthesis.systems)),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).candidates),
    shell:
        RUN


SYNTHESIZED = plan.synthesized or list(plan.corpora)


rule tabulate_synthesis:
    input:
        [CorpusFiles(corpus).candidates for corpus in SYNTHESIZED],
    output:
        [CorpusFiles(corpus).synthetic_questions for corpus in SYNTHESIZED],
        [TABLES / f"{name}.csv" for name in EXPERIMENT_TABLES["synthesis"]],
        experiment_figures("synthesis"),
        experiment_report("synthesis"),
    priority: Priority.REPORTING
    localrule: True
    threads: 1
    resources:
        **demands.small(),
    params:
        job=lambda w: arguments(settings=settings, corpora=SYNTHESIZED),
        content=experiments.reviews_digest,
        code=fingerprint("tabulate_synthesis"),
    shell:
        RUN
