# Trees are written at their documents' own names, which Snakemake cannot always take as outputs.
for name, contents in plan.contents.items():
    retry_if_missing(CorpusFiles(name).index("trees"), map(CorpusFiles(name).tree, contents.documents()))


rule outline_document:
    input:
        RECORD,
        lambda w: reading.generated(w.corpus, w.batch),
        lambda w: reading.fetched(w.corpus, w.batch),
    output:
        CORPUS.batch("outline", "{batch}"),
    priority: Priority.PREPARING
    group:
        document_group
    threads: 1
    resources:
        **demands.reading(lambda w: reading.sources(w.corpus, w.batch)),
    params:
        job=lambda w: arguments(**reading.job(w.corpus, w.batch), code=fingerprint("outline_document")),
        content=lambda w: reading.content(w.corpus, w.batch),
        retry=lambda w: reading.token(w.corpus, "outline", w.batch),
    shell:
        RUN


if settings.summaries == "extractive":

    rule collect_trees:
        input:
            lambda w: reading.records(w.corpus, "outline"),
        output:
            CORPUS.index("trees"),
        priority: Priority.PREPARING
        threads: 1
        resources:
            **demands.corpus(),
        params:
            job=lambda w: arguments(corpus=w.corpus, settings=plan.corpora[w.corpus], cache=settings.cache),
            code=fingerprint("collect_trees"),
            retry=lambda w: retry_token(CorpusFiles(w.corpus).index("trees")),
        shell:
            RUN

else:

    rule refine_trees:
        input:
            lambda w: reading.records(w.corpus, "outline"),
            manifest=rules.list_documents.output,
            backend=scheduling.backend_inputs(settings, "index"),
        output:
            CORPUS.index("trees"),
        priority: Priority.SUMMARISING
        threads: demands.threads([models.index])
        resources:
            **demands.corpus([models.index]),
        params:
            job=lambda w: arguments(corpus=w.corpus, model=models.index, runtime=plan.runtime_for([models.index])),
            code=fingerprint("refine_trees"),
            retry=lambda w: retry_token(CorpusFiles(w.corpus).index("trees")),
        shell:
            RUN
