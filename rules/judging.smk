rule judge_answers:
    input:
        answers=rules.answer_questions.output,
        questions=rules.prepare_questions.output.questions,
        backend=scheduling.backend_inputs(settings, "judge"),
    output:
        CORPUS.judgments("{system}"),
    priority: Priority.JUDGING
    threads: demands.threads([models.judge])
    resources:
        **demands.corpus([models.judge]),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            model=models.judge,
            tolerance=settings.tolerance,
            language=plan.corpora[w.corpus].language,
            runtime=plan.runtime_for([models.judge]),
        ),
        code=fingerprint("judge_answers"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).judgments(w.system)),
    shell:
        RUN
