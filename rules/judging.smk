rule judge_answers:
    input:
        answers=CORPUS.answers("{system}"),
        questions=rules.prepare_questions.output.questions,
        backend=backend_inputs(settings, [models.judge]),
    output:
        CORPUS.judgments("{system}"),
    log:
        LOGS / "judge_answers/{corpus}/{system}.log",
    priority: Priority.JUDGING
    threads: job_resources.threads([models.judge])
    resources:
        **job_resources.corpus([models.judge]),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            model=models.judge,
            tolerance=settings.tolerance,
            language=plan.corpora[w.corpus].language,
            runtime=plan.runtime_for([models.judge]),
        ),
        code=lambda w: fingerprint("judge_answers"),
    shell:
        RUN
