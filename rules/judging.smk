rule judge_answers:
    input:
        answers=CORPUS.answers("{system}"),
        questions=rules.prepare_questions.output.questions,
        backend=backend_inputs(settings, plan.judge_models()),
    output:
        CORPUS.judgments("{system}"),
    log:
        LOGS / "judge_answers/{corpus}/{system}.log",
    priority: Priority.JUDGING
    threads: job_resources.threads(plan.judge_models())
    resources:
        **job_resources.corpus(plan.judge_models()),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            model=settings.judge,
            tolerance=settings.tolerance,
            language=plan.corpora[w.corpus].language,
            runtime=plan.runtime_for(plan.judge_models()),
        ),
        code=lambda w: fingerprint("judge_answers"),
    shell:
        RUN
