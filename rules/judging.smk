# Correctness has a rule of its own, so that a change to another scorer leaves the judgments alone.
rule judge_answers:
    input:
        CORPUS.answers("{system}"),
        CORPUS.questions,
        lambda w: endpoints.to_wait_for(on_cluster()),
        backend=backend_inputs(settings, plan.judge_models([CORRECTNESS])),
    output:
        CORPUS.judgments("{system}"),
    log:
        LOGS / "judge_answers/{corpus}/{system}.log",
    priority: Priority.JUDGING
    threads: job_resources.threads(plan.judge_models([CORRECTNESS]))
    resources:
        **job_resources.corpus(plan.judge_models([CORRECTNESS])),
    params:
        job=lambda w: arguments(**plan.scoring_arguments(w.corpus, w.system, [CORRECTNESS])),
        code=lambda w: fingerprint("judge_answers", *plan.scorer_modules([CORRECTNESS])),
    shell:
        RUN


rule score_answers:
    input:
        CORPUS.answers("{system}"),
        CORPUS.questions,
        lambda w: endpoints.to_wait_for(on_cluster()),
        backend=backend_inputs(settings, plan.judge_models(plan.other_scorers)),
    output:
        CORPUS.scores("{system}"),
    log:
        LOGS / "score_answers/{corpus}/{system}.log",
    priority: Priority.JUDGING
    threads: job_resources.threads(plan.judge_models(plan.other_scorers))
    resources:
        **job_resources.corpus(plan.judge_models(plan.other_scorers)),
    params:
        job=lambda w: arguments(**plan.scoring_arguments(w.corpus, w.system, plan.other_scorers)),
        code=lambda w: fingerprint("score_answers", *plan.scorer_modules(plan.other_scorers)),
    shell:
        RUN
