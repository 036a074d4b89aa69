RATIONED_MODELS = [models.judge, *(model for system in plan.systems for model in plan.answering_models(system))]


rule retrieve_passages:
    input:
        lambda w: plan.search_inputs(w.corpus, w.system),
    output:
        CORPUS.retrieval("{system}"),
    log:
        LOGS / "retrieve_passages/{corpus}/{system}.log",
    priority: Priority.ENCODING
    threads: job_resources.threads(lambda w: plan.needs[w.system].search_models)
    resources:
        **job_resources.corpus(lambda w: plan.needs[w.system].search_models),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            settings=plan.needs[w.system].settings,
            runtime=plan.runtime_for(plan.needs[w.system].search_models),
        ),
        code=lambda w: fingerprint("retrieve_passages", system_module(w.system)),
    shell:
        RUN


rule ration_budget:
    input:
        [plan.answer_inputs(corpus, system) for corpus in plan.corpora for system in plan.systems],
        [CorpusFiles(corpus).questions for corpus in plan.corpora],
        backend=backend_inputs(settings, [models.answer]),
    output:
        ADMITTED,
    log:
        LOGS / "ration_budget.log",
    priority: Priority.ANSWERING
    threads: job_resources.threads(RATIONED_MODELS)
    resources:
        **job_resources.corpus(RATIONED_MODELS),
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
        code=lambda w: fingerprint("ration_budget", *map(system_module, plan.systems)),
    shell:
        RUN


rule answer_questions:
    input:
        lambda w: plan.answer_inputs(w.corpus, w.system),
        admitted=plan.admission(),
        backend=backend_inputs(settings, [models.answer]),
    output:
        CORPUS.answers("{system}"),
    log:
        LOGS / "answer_questions/{corpus}/{system}.log",
    priority: Priority.ANSWERING
    threads: job_resources.threads(lambda w: plan.answering_models(w.system))
    resources:
        **job_resources.corpus(lambda w: plan.answering_models(w.system)),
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
    shell:
        RUN
