rule probe_endpoint:
    input:
        RECORD,
    output:
        touch(scheduling.PROBED),
    priority: 50
    resources:
        endpoint=1,
    params:
        job=lambda w: arguments(role=w.role, model=getattr(models, w.role), runtime=plan.runtime),
    shell:
        RUN


rule build_vllm:
    output:
        environment_marker(settings.cache),
    priority: 40
    params:
        job=lambda w: arguments(cache=settings.cache),
    shell:
        RUN


rule finish_encoding:
    input:
        plan.indexes(),
        plan.each("retrieval", plan.retrievers),
    output:
        touch(scheduling.ENCODED),


rule finish_answering:
    input:
        plan.each("answers"),
    output:
        touch(scheduling.ANSWERED),
