FOREST_MODELS = list(filter(None, [plan.index_model()]))


rule load_tables:
    input:
        rules.list_documents.output,
    output:
        CORPUS.database,
    priority: Priority.PREPARING
    threads: 1
    resources:
        **demands.corpus(),
    params:
        job=lambda w: arguments(corpus=w.corpus),
        code=fingerprint("load_tables"),
    shell:
        RUN


rule grow_forest:
    input:
        manifest=rules.list_documents.output,
        trees=CORPUS.index("trees"),
        backend=scheduling.backend_inputs(settings, "index") if FOREST_MODELS else [],
    output:
        forest=CORPUS.forest,
        census=CORPUS.census,
        build=CORPUS.index("forest"),
    priority: Priority.SUMMARISING if FOREST_MODELS else Priority.PREPARING
    threads: demands.threads(FOREST_MODELS)
    resources:
        **demands.corpus(FOREST_MODELS),
    params:
        job=lambda w: arguments(corpus=w.corpus, model=plan.index_model(), runtime=plan.runtime_for(FOREST_MODELS)),
        code=fingerprint("grow_forest"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).forest),
    shell:
        RUN


rule embed_passports:
    input:
        forest=rules.grow_forest.output.forest,
        backend=scheduling.backend_inputs(settings, "embedding"),
    output:
        vectors=CORPUS.passport_vectors,
        build=CORPUS.index("passports"),
    priority: Priority.ENCODING
    threads: demands.threads([models.embedding])
    resources:
        **demands.corpus([models.embedding]),
    params:
        job=lambda w: arguments(corpus=w.corpus, model=models.embedding, runtime=plan.runtime_for([models.embedding])),
        code=fingerprint("embed_passports"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).passport_vectors),
    shell:
        RUN


rule compare_locators:
    input:
        rules.grow_forest.output.forest,
        rules.embed_passports.output,
        rules.prepare_questions.output,
    output:
        CORPUS.locating,
    priority: Priority.ENCODING
    threads: demands.threads([models.embedding])
    resources:
        **demands.corpus([models.embedding]),
    params:
        job=lambda w: arguments(corpus=w.corpus, model=models.embedding, runtime=plan.runtime_for([models.embedding])),
        code=fingerprint("compare_locators"),
        retry=lambda w: retry_token(CorpusFiles(w.corpus).locating),
    shell:
        RUN
