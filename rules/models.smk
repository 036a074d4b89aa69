rule probe_endpoint:
    input:
        RECORD,
    output:
        touch(scheduling.PROBED),
    priority: Priority.PROBING
    localrule: True
    threads: lambda w: 1 if on_cluster() else workflow.cores
    resources:
        **demands.small(),
    params:
        job=lambda w: arguments(
            role=w.role, model=getattr(models, w.role), runtime=plan.runtime_for([getattr(models, w.role)])
        ),
    shell:
        RUN


rule build_vllm:
    output:
        environment_marker(settings.cache, "vllm"),
    priority: Priority.PREPARING
    localrule: True
    threads: 1
    resources:
        **demands.small(minutes=60),
    params:
        job=lambda w: arguments(cache=settings.cache, name="vllm"),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/build_environment.py {params.job:q}"
