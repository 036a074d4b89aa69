rule chunk_pages:
    input:
        rules.list_documents.output,
    output:
        CORPUS.chunks,
    params:
        job=lambda w: arguments(corpus=w.corpus, settings=settings.chunks),
        code=fingerprint("chunk_pages"),
    shell:
        RUN


rule index_bm25:
    input:
        rules.chunk_pages.output,
    output:
        CORPUS.index("bm25"),
    params:
        job=lambda w: arguments(corpus=w.corpus, per_document=plan.corpora[w.corpus].scope == "document"),
        code=fingerprint("index_bm25"),
    shell:
        RUN


rule embed_chunks:
    input:
        chunks=rules.chunk_pages.output,
        # A bad question stops the run before any model is called.
        after=ancient([CORPUS.queries, *scheduling.before(plan, "embedding")]),
    output:
        vectors=CORPUS.vectors,
        build=CORPUS.index("vectors"),
    priority: 30
    threads: scheduling.threads([models.embedding])
    resources:
        gpu=scheduling.gpu([models.embedding]),
        endpoint=scheduling.endpoint([models.embedding]),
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
    priority: 30
    threads: lambda w: scheduling.threads(plan.search_models(w.system))
    resources:
        gpu=lambda w: scheduling.gpu(plan.search_models(w.system)),
        endpoint=lambda w: scheduling.endpoint(plan.search_models(w.system)),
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
