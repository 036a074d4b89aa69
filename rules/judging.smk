JUDGING_MODELS = list(plan.scoring_models([CORRECTNESS]).values())
SCORING_MODELS = list(plan.scoring_models(plan.other_scorers).values())


# Correctness has a rule of its own, so that a change to another scorer leaves the judgments alone.
rule judge_answers:
    input:
        CORPUS.answers("{system}"),
        CORPUS.questions,
        lambda w: endpoints.to_wait_for(on_cluster()),
        backend=backend_inputs(settings, JUDGING_MODELS),
    output:
        CORPUS.judgments("{system}"),
    log:
        LOGS / "judge_answers/{corpus}/{system}.log",
    priority: Priority.JUDGING
    threads: job_resources.threads(JUDGING_MODELS)
    resources:
        **job_resources.corpus(JUDGING_MODELS),
    params:
        job=lambda w: arguments(**plan.scoring_arguments(w.corpus, w.system, [CORRECTNESS])),
        code=lambda w: fingerprint("judge_answers", *plan.scorer_modules([CORRECTNESS])),
    shell:
        RUN


rule score_answers:
    input:
        CORPUS.answers("{system}"),
        lambda w: [CorpusFiles(w.corpus).answers(other) for other in plan.pooled_with(w.system, plan.other_scorers)],
        CORPUS.questions,
        lambda w: endpoints.to_wait_for(on_cluster()),
        backend=backend_inputs(settings, SCORING_MODELS),
    output:
        CORPUS.scores("{system}"),
    log:
        LOGS / "score_answers/{corpus}/{system}.log",
    priority: Priority.JUDGING
    threads: job_resources.threads(SCORING_MODELS)
    resources:
        **job_resources.corpus(SCORING_MODELS),
    params:
        job=lambda w: arguments(**plan.scoring_arguments(w.corpus, w.system, plan.other_scorers)),
        code=lambda w: fingerprint("score_answers", *plan.scorer_modules(plan.other_scorers)),
    shell:
        RUN
