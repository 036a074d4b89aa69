reading = ReadingPlan(plan)


def batch_arguments(wildcards, stage, script):
    """Return the arguments of a job that reads a batch of files, having marked it to rerun if it is stale."""
    staleness.mark_stale_batch(reading, wildcards.corpus, stage, wildcards.batch)
    return arguments(**reading.job(wildcards.corpus, stage, wildcards.batch), code=fingerprint(script))


for name, corpus in plan.builtin.items():

    rule:
        name:
            f"generate_corpus_{list(plan.builtin).index(name) + 1}"
        input:
            RECORD,
        output:
            [source.path for source in plan.contents[name].sources],
            CorpusFiles(name).generated / "questions.jsonl",
        log:
            LOGS / f"generate_corpus/{name}.log",
        priority: Priority.PREPARING
        threads: 1
        resources:
            **job_resources.corpus(),
        params:
            job=lambda w, job=arguments(corpus=name, sizes=corpus.sizes): job,
            code=fingerprint("generate_corpus"),
        shell:
            script_command("generate_corpus")


rule extract_pages:
    input:
        RECORD,
        lambda w: reading.generated(w.corpus, w.batch),
    output:
        CORPUS.batch("pages", "{batch}"),
    log:
        LOGS / "extract_pages/{corpus}/{batch}.log",
    priority: Priority.PREPARING
    group:
        document_group
    threads: 1
    resources:
        **job_resources.reading(lambda w: reading.sources(w.corpus, w.batch)),
    params:
        job=lambda w: batch_arguments(w, "pages", "extract_pages"),
        content=lambda w: reading.content(w.corpus, w.batch),
    shell:
        RUN


rule list_documents:
    input:
        lambda w: reading.records(w.corpus, "pages"),
        lambda w: backend_inputs(settings, plan.describing_models(w.corpus)),
    output:
        CORPUS.manifest,
    log:
        LOGS / "list_documents/{corpus}.log",
    priority: Priority.PREPARING
    threads: job_resources.threads(lambda w: plan.describing_models(w.corpus))
    resources:
        **job_resources.corpus(lambda w: plan.describing_models(w.corpus)),
    params:
        job=lambda w: arguments(**plan.listing_arguments(w.corpus)),
        content=lambda w: plan.listing_digest(w.corpus),
        code=fingerprint("list_documents"),
    shell:
        RUN


rule prepare_questions:
    input:
        rules.list_documents.output,
        lambda w: plan.question_sources(w.corpus),
    output:
        questions=CORPUS.questions,
        queries=CORPUS.queries,
        gold_pages=CORPUS.gold_pages,
    log:
        LOGS / "prepare_questions/{corpus}.log",
    priority: Priority.PREPARING
    localrule: True
    threads: 1
    resources:
        **job_resources.small(),
    params:
        job=lambda w: arguments(corpus=w.corpus, settings=plan.corpora[w.corpus], cache=settings.cache),
        content=lambda w: plan.questions_digest(w.corpus),
        code=fingerprint("prepare_questions"),
    shell:
        RUN
