rule build_pageindex:
    output:
        environment_marker(settings.cache, "pageindex"),
    priority: Priority.PREPARING
    localrule: True
    threads: 1
    resources:
        **demands.small(minutes=60),
    params:
        job=lambda w: arguments(cache=settings.cache, name="pageindex"),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/build_environment.py {params.job:q}"


rule index_pageindex:
    input:
        rules.list_documents.output,
        environment=rules.build_pageindex.output,
        backend=scheduling.backend_inputs(settings, "index"),
    output:
        CORPUS.index("pageindex"),
    priority: Priority.SUMMARISING
    threads: demands.threads([models.index])
    resources:
        **demands.corpus([models.index]),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            settings=plan.corpora[w.corpus],
            model=models.index,
            runtime=plan.runtime_for([models.index]),
        ),
        code=fingerprint("index_pageindex"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).index("pageindex")),
    shell:
        RUN
