rule outline_document:
    input:
        RECORD,
        lambda w: reading.generated(w.corpus, w.batch),
        lambda w: reading.fetched(w.corpus, w.batch),
    output:
        CORPUS.batch("outline", "{batch}"),
    log:
        LOGS / "outline_document/{corpus}/{batch}.log",
    priority: Priority.PREPARING
    group:
        document_group
    threads: 1
    resources:
        **job_resources.reading(lambda w: reading.sources(w.corpus, w.batch)),
    params:
        job=lambda w: batch_arguments(w, "outline", "outline_document"),
        content=lambda w: reading.content(w.corpus, w.batch),
    shell:
        RUN


for index, own, variant_folders in plan.index_jobs():
    used = list(index.roles(own).values())
    files = CorpusFiles("{corpus}", variant_folders=variant_folders)
    rule_name = "_".join(filter(None, [index.rule, variant_folders.get(index.name)]))

    rule:
        name:
            rule_name
        input:
            CORPUS.manifest,
            files_of(map(index_named, index.built_from), files),
            lambda w, index=index: reading.records(w.corpus, "outline") if index.per_file else [],
            environment=[environment_marker(settings.cache, index.environment)] if index.environment else [],
            backend=backend_inputs(settings, used),
        output:
            files_of([index], files),
        log:
            LOGS / rule_name / "{corpus}.log",
        priority: index_priority(index.roles(own))
        threads: job_resources.threads(used)
        resources:
            **job_resources.corpus(used),
        params:
            job=lambda w, index=index, used=used, own=own, variant_folders=variant_folders: arguments(
                corpus=w.corpus,
                name=index.name,
                settings=index.settings(own),
                variant_folders=variant_folders,
                runtime=plan.runtime_for(used),
            ),
            code=lambda w, index=index: fingerprint("build_index", INDEX_MODULES[index.name]),
        shell:
            script_command("build_index")


rule compare_locators:
    input:
        files_of(map(index_named, ["forest", "passports"]), CORPUS),
        rules.prepare_questions.output,
    output:
        CORPUS.locating,
    log:
        LOGS / "compare_locators/{corpus}.log",
    priority: Priority.ENCODING
    threads: job_resources.threads([models.embedding])
    resources:
        **job_resources.corpus([models.embedding]),
    params:
        job=lambda w: arguments(corpus=w.corpus, model=models.embedding, runtime=plan.runtime_for([models.embedding])),
        code=lambda w: fingerprint("compare_locators"),
    shell:
        RUN
