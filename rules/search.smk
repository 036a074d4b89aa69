rule chunk_pages:
    input:
        rules.list_documents.output,
    output:
        CORPUS.chunks,
    priority: Priority.PREPARING
    threads: 1
    resources:
        **demands.corpus(),
    params:
        job=lambda w: arguments(corpus=w.corpus, settings=settings.chunks),
        code=fingerprint("chunk_pages"),
    shell:
        RUN


rule index_bm25:
    input:
        rules.chunk_pages.output,
        rules.list_documents.output,
    output:
        CORPUS.index("bm25"),
    priority: Priority.PREPARING
    threads: 1
    resources:
        **demands.corpus(),
    params:
        job=lambda w: arguments(corpus=w.corpus, per_document=plan.corpora[w.corpus].scope == "document"),
        code=fingerprint("index_bm25"),
    shell:
        RUN


rule embed_chunks:
    input:
        chunks=rules.chunk_pages.output,
        backend=scheduling.backend_inputs(settings, "embedding"),
    output:
        vectors=CORPUS.vectors,
        build=CORPUS.index("vectors"),
    priority: Priority.ENCODING
    threads: demands.threads([models.embedding])
    resources:
        **demands.corpus([models.embedding]),
    params:
        job=lambda w: arguments(corpus=w.corpus, model=models.embedding, runtime=plan.runtime_for([models.embedding])),
        code=fingerprint("embed_chunks"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).index("vectors")),
    shell:
        RUN


rule retrieve_passages:
    input:
        lambda w: plan.search_inputs(w.corpus, w.system),
    output:
        CORPUS.retrieval("{system}"),
    priority: Priority.ENCODING
    threads: demands.threads(lambda w: plan.search_models(w.system))
    resources:
        **demands.corpus(lambda w: plan.search_models(w.system)),
    params:
        job=lambda w: arguments(
            corpus=w.corpus,
            system=w.system,
            settings=plan.search_settings(w.system),
            runtime=plan.runtime_for(plan.search_models(w.system)),
        ),
        code=lambda w: fingerprint("retrieve_passages", system_module(w.system)),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).retrieval(w.system)),
    shell:
        RUN
