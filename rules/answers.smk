endpoints = EndpointPlan(plan)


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


rule ask_endpoints:
    input:
        lambda w: endpoints.inputs(),
        backend=backend_inputs(settings, endpoints.models),
    output:
        ENDPOINTS_ASKED,
    log:
        LOGS / "ask_endpoints.log",
    priority: Priority.ASKING_ENDPOINTS
    threads: job_resources.threads(endpoints.models)
    resources:
        **job_resources.corpus(endpoints.models),
    params:
        job=lambda w: arguments(**endpoints.arguments()),
        code=lambda w: fingerprint("ask_endpoints", *plan.scorer_modules(endpoints.scorers)),
    shell:
        RUN


# A rule for each answer model, each of a lower priority than the last, so that a local model is loaded once.
for number, group in enumerate(plan.by_model()):
    model = plan.answer_model(group[0])

    rule:
        name:
            f"answer_questions_{number + 1}" if number else "answer_questions"
        input:
            lambda w: plan.answer_inputs(w.corpus, w.system),
            lambda w: endpoints.to_wait_for(on_cluster()) if w.system in endpoints.systems else [],
            backend=backend_inputs(settings, [model]),
        output:
            CORPUS.answers("{system}"),
        log:
            LOGS / "answer_questions/{corpus}/{system}.log",
        wildcard_constraints:
            system=any_of(group),
        priority: answering_priority(model, number)
        threads: job_resources.threads(lambda w: plan.answering_models(w.system))
        resources:
            **job_resources.corpus(lambda w: plan.answering_models(w.system)),
        params:
            job=lambda w: arguments(
                corpus=w.corpus,
                job=plan.answer_job(w.system),
                runtime=plan.runtime_for(plan.answering_models(w.system)),
            ),
        shell:
            script_command("answer_questions")


def exported_digest(system):
    """Hash a team's file of answers, if the system has one."""
    path = settings.variants[system].answers
    return file_digest(path) if path else ""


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
        job=lambda w: arguments(corpus=w.corpus, job=plan.own_job(w.system)),
        content=lambda w: exported_digest(w.system),
    shell:
        RUN
