RATIONED_MODELS = [models.judge, *(model for system in plan.systems for model in plan.answering_models(system))]


rule ration_budget:
    input:
        [plan.answer_inputs(corpus, system) for corpus in plan.corpora for system in plan.systems],
        [CorpusFiles(corpus).questions for corpus in plan.corpora],
        backend=scheduling.backend_inputs(settings, "answer"),
    output:
        ADMITTED,
    priority: Priority.ANSWERING
    threads: demands.threads(RATIONED_MODELS)
    resources:
        **demands.corpus(RATIONED_MODELS),
    params:
        job=lambda w: arguments(
            corpora=list(plan.corpora),
            systems={system: plan.answer_settings(system) for system in plan.systems},
            answer=models.answer,
            judge=models.judge,
            tolerance=settings.tolerance,
            runtime=plan.runtime,
            sample=settings.sample,
            seed=settings.seed,
        ),
        code=fingerprint("ration_budget", *map(system_module, plan.systems)),
        retry=retry_token(ADMITTED),
    shell:
        RUN


rule answer_questions:
    input:
        lambda w: plan.answer_inputs(w.corpus, w.system),
        admitted=plan.admission(),
        backend=scheduling.backend_inputs(settings, "answer"),
    output:
        CORPUS.answers("{system}"),
    priority: Priority.ANSWERING
    threads: demands.threads(lambda w: plan.answering_models(w.system))
    resources:
        **demands.corpus(lambda w: plan.answering_models(w.system)),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            settings=plan.answer_settings(w.system),
            model=models.answer,
            runtime=plan.runtime_for(plan.answering_models(w.system)),
            sample=settings.sample,
            seed=settings.seed,
            timed_alone=settings.timed_alone,
            rationed=plan.rationed,
        ),
        code=lambda w: fingerprint("answer_questions", system_module(w.system)),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).answers(w.system)),
    shell:
        RUN
