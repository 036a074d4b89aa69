# Trees are written at their documents' own names, which Snakemake cannot always take as outputs.
for name, contents in plan.contents.items():
    retry_if_missing(CorpusFiles(name).index("trees"), map(CorpusFiles(name).tree, contents.documents()))


rule outline_document:
    input:
        RECORD,
        lambda w: plan.generated(w.corpus, w.document),
        lambda w: plan.fetched(w.corpus, w.document),
    output:
        CORPUS.outline("{document}"),
    priority: Priority.PREPARING
    group:
        document_group
    threads: 1
    resources:
        **demands.reading(lambda w: [plan.sources[w.corpus][w.document]]),
    params:
        job=lambda w: arguments(corpus=w.corpus, source=plan.sources[w.corpus][w.document], reading=READING[w.corpus]),
        content=lambda w: plan.source_digest(w.corpus, w.document),
        code=fingerprint("outline_document"),
        retry=lambda w: reading_token(CorpusFiles(w.corpus).outline(w.document), READING[w.corpus]),
    shell:
        RUN


if settings.summaries == "extractive":

    rule collect_trees:
        input:
            lambda w: plan.outlines(w.corpus),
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
            lambda w: plan.outlines(w.corpus),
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
