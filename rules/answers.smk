RATIONED_MODELS = plan.question_models()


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
        code=lambda w: fingerprint("retrieve_passages", *plan.needs[w.system].modules),
    shell:
        RUN


rule ration_budget:
    input:
        [plan.answer_inputs(corpus, system) for corpus in plan.corpora for system in plan.asked],
        [CorpusFiles(corpus).questions for corpus in plan.corpora],
        backend=backend_inputs(settings, [plan.answering_models(system)[0] for system in plan.asked]),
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
            systems={system: plan.answer_settings(system) for system in plan.asked},
            answer={system: plan.answering_models(system)[0] for system in plan.asked},
            judge=settings.judge,
            tolerance=settings.tolerance,
            runtime=plan.runtime,
            sample=settings.sample,
            seed=settings.seed,
        ),
        code=lambda w: fingerprint(
            "ration_budget", *(name for system in plan.asked for name in plan.needs[system].modules)
        ),
    shell:
        RUN


# A rule for each answer model, each of a lower priority than the last, so that a local model is loaded once.
for number, group in enumerate(plan.by_model()):

    rule:
        name:
            f"answer_questions_{number + 1}" if number else "answer_questions"
        input:
            lambda w: plan.answer_inputs(w.corpus, w.system),
            admitted=plan.admission(),
            backend=backend_inputs(settings, plan.answering_models(group[0])[:1]),
        output:
            CORPUS.answers("{system}"),
        log:
            LOGS / "answer_questions/{corpus}/{system}.log",
        wildcard_constraints:
            system=any_of(group),
        priority: Priority.ANSWERING - number
        threads: job_resources.threads(lambda w: plan.answering_models(w.system))
        resources:
            **job_resources.corpus(lambda w: plan.answering_models(w.system)),
        params:
            job=lambda w: arguments(job=plan.answer_job(w.corpus, w.system)),
            code=lambda w: fingerprint("answer_questions", *plan.needs[w.system].modules),
        shell:
            script_command("answer_questions")


rule import_answers:
    input:
        CORPUS.manifest,
        CORPUS.questions,
        CORPUS.queries,
    output:
        CORPUS.answers("{system}"),
        CORPUS.import_notes("{system}"),
    log:
        LOGS / "import_answers/{corpus}/{system}.log",
    wildcard_constraints:
        system=any_of(settings.own_systems),
    priority: Priority.PREPARING
    localrule: True
    threads: 1
    resources:
        **job_resources.small(minutes=240),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            source=settings.variants[w.system],
            sample=settings.sample,
            seed=settings.seed,
        ),
        content=lambda w: file_digest(path) if (path := settings.variants[w.system].answers) else "",
        code=lambda w: fingerprint("import_answers", *plan.needs[w.system].modules),
    shell:
        RUN
